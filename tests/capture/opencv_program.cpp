// An ordinary OpenCV program to capture. Its arguments name the operations to run, and none means all.
#include <algorithm>
#include <cmath>
#include <functional>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

namespace {

// Waves with noise on top, so that neighbours are alike, as in a photograph.
cv::UMat make_picture(int type, double scale) {
  cv::Mat_<float> waves(240, 320 * CV_MAT_CN(type));
  cv::RNG random(1);
  for (int y = 0; y < waves.rows; ++y) {
    for (int x = 0; x < waves.cols; ++x)
      waves(y, x) =
          static_cast<float>(0.5 + 0.35 * std::sin(x / 9.0) * std::cos(y / 13.0) + random.uniform(-0.1, 0.1));
  }
  cv::Mat converted;
  waves.reshape(CV_MAT_CN(type)).convertTo(converted, type, scale);
  cv::UMat picture;
  converted.copyTo(picture);
  return picture;
}

}  // namespace

int main(int count, char** words) {
  const cv::UMat grey = make_picture(CV_8UC1, 255);
  const cv::UMat colour = make_picture(CV_8UC3, 255);
  const cv::UMat floats = make_picture(CV_32FC1, 1);
  const cv::UMat doubles = make_picture(CV_64FC1, 1);
  const cv::Matx33f sharpen(-0.1F, -0.7F, -0.1F, -0.7F, 4.2F, -0.7F, -0.1F, -0.7F, -0.1F);
  using Out = cv::UMat&;
  const std::pair<std::string, std::function<void(Out)>> operations[] = {
      {"gaussian", [&](Out out) { cv::GaussianBlur(grey, out, {5, 5}, 1.2); }},
      {"median", [&](Out out) { cv::medianBlur(grey, out, 3); }},
      {"box", [&](Out out) { cv::blur(colour, out, {5, 5}); }},
      {"dilate", [&](Out out) { cv::dilate(grey, out, cv::Mat()); }},
      {"bilateral", [&](Out out) { cv::bilateralFilter(grey, out, 5, 30, 3); }},
      {"sobel", [&](Out out) { cv::Sobel(grey, out, CV_16S, 1, 0); }},
      {"resize", [&](Out out) { cv::resize(colour, out, {213, 160}); }},
      {"to_grey", [&](Out out) { cv::cvtColor(colour, out, cv::COLOR_BGR2GRAY); }},
      {"threshold", [&](Out out) { cv::threshold(grey, out, 128, 255, cv::THRESH_BINARY); }},
      {"equalize", [&](Out out) { cv::equalizeHist(grey, out); }},
      {"integral", [&](Out out) { cv::integral(grey, out); }},
      {"float_gaussian", [&](Out out) { cv::GaussianBlur(floats, out, {7, 7}, 1.5); }},
      {"float_filter", [&](Out out) { cv::filter2D(floats, out, -1, sharpen); }},
      {"float_resize", [&](Out out) { cv::resize(floats, out, {500, 333}); }},
      {"float_exp", [&](Out out) { cv::exp(floats, out); }},
      {"double_sqrt", [&](Out out) { cv::sqrt(doubles, out); }},
  };
  for (const auto& [name, run] : operations) {
    if (count > 1 && std::count(words + 1, words + count, name) == 0) continue;
    cv::UMat out;
    run(out);
    std::printf("%s %.9g\n", name.c_str(), cv::sum(out.getMat(cv::ACCESS_READ))[0]);
  }
}
