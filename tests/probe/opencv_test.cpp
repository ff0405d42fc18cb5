// Our references against OpenCV's definitions of the same operations.
#include <doctest/doctest.h>

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

#include "probe/workloads/filters/filter.hpp"
#include "probe/workloads/vision/features.hpp"
#include "probe/workloads/vision/harris.hpp"
#include "probe/workloads/vision/image_compare.hpp"
#include "tests/kernels/device.hpp"

namespace gpucensus {
namespace {

constexpr int kEdge = cv::BORDER_REPLICATE;

cv::Mat matrix_of(const Image& image) {
  return cv::Mat(image.rows(image.size().y, image.size().x), true).reshape(1, image.height());
}

std::vector<Image> samples() {
  return {photograph({301, 277}), noise_image({131, 67}), scene_image({200, 150}), noise_image({17, 5})};
}

// The reference's output: the device's, once it has been held to the reference in every pixel.
cv::Mat filtered(Workbench& bench, const std::string& workload, const Image& image) {
  const Plan plan = plan_named(bench, workload);
  const Problem problem = plan.load_image(image);
  check(bench, problem, plan.variants.front());
  return matrix_of(problem.picture());
}

TEST_CASE("the filters are OpenCV's") {
  using Mat = cv::Mat;
  struct Peer {
    std::string workload;
    double tolerance;
    void (*apply)(const Mat& in, Mat& out);
  };
  static const Mat kFive = Mat::ones(5, 5, CV_8U);
  const Peer peers[] = {
      {"erode3", 0, [](const Mat& in, Mat& out) { cv::erode(in, out, Mat(), {-1, -1}, 1, kEdge); }},
      {"erode5", 0, [](const Mat& in, Mat& out) { cv::erode(in, out, kFive, {-1, -1}, 1, kEdge); }},
      {"dilate3", 0, [](const Mat& in, Mat& out) { cv::dilate(in, out, Mat(), {-1, -1}, 1, kEdge); }},
      {"median3", 0, [](const Mat& in, Mat& out) { cv::medianBlur(in, out, 3); }},
      {"median5", 0, [](const Mat& in, Mat& out) { cv::medianBlur(in, out, 5); }},
      {"gaussian5", 1, [](const Mat& in, Mat& out) { cv::GaussianBlur(in, out, {5, 5}, 0, 0, kEdge); }},
      {"convolve5", 1,
       [](const Mat& in, Mat& out) {
         cv::filter2D(in, out, -1, cv::Matx<float, 5, 5>(kSharpen.data()), {-1, -1}, 0, kEdge);
       }},
      {"resize", 1, [](const Mat& in, Mat& out) { cv::resize(in, out, {in.cols * 2 / 3, in.rows * 2 / 3}); }},
  };
  Workbench bench = test_device().bench({.check_everything = true});
  for (const Peer& peer : peers) {
    CAPTURE(peer.workload);
    for (const Image& image : samples()) {
      Mat theirs;
      peer.apply(matrix_of(image), theirs);
      CHECK(cv::norm(filtered(bench, peer.workload, image), theirs, cv::NORM_INF) <= peer.tolerance);
    }
  }
}

TEST_CASE("the histogram, drawn as a chart, is OpenCV's") {
  Workbench bench = test_device().bench();
  const cv::Mat in = matrix_of(photograph());
  cv::Mat bins;
  cv::calcHist(std::vector{in}, {0}, {}, bins, {256}, {0, 256});
  const cv::Mat chart = filtered(bench, "histogram", photograph());
  const double tallest = cv::norm(bins, cv::NORM_INF);
  for (int grey = 0; grey < 256; ++grey)
    REQUIRE(chart.rows - cv::countNonZero(chart.col(grey)) ==
            std::ceil(chart.rows * static_cast<double>(bins.at<float>(grey)) / tallest));
}

TEST_CASE("harris is OpenCV's response for the image with its borders replicated") {
  for (const Image& image : samples()) {
    // OpenCV would replicate the gradients at the border, where we replicate the pixels.
    cv::Mat padded;
    cv::Mat theirs;
    cv::copyMakeBorder(matrix_of(image), padded, 2, 2, 2, 2, kEdge);
    cv::cornerHarris(padded, theirs, 3, 3, 0.04, kEdge);
    double farthest = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x)
        farthest =
            std::max(farthest, std::abs(harris_response(image, x, y) - theirs.at<float>(y + 2, x + 2)));
    }
    CHECK(farthest <= kHarrisTolerance);
    CHECK(cv::norm(theirs, cv::NORM_INF) > 1000 * kHarrisTolerance);
  }
}

TEST_CASE("fast9 finds the very corners that OpenCV finds") {
  std::size_t total = 0;
  for (const Image& image : samples()) {
    std::vector<cv::KeyPoint> found;
    cv::FAST(matrix_of(image), found, 20, true);
    std::vector<Point> theirs(found.size());
    std::ranges::transform(found, theirs.begin(), [](const cv::KeyPoint& key) {
      return Point{cvRound(key.pt.x), cvRound(key.pt.y)};
    });
    CHECK(fast9_corners(image, {0, 0}, {image.width(), image.height()}) == theirs);
    total += theirs.size();
  }
  CHECK(total > 1000);
}

TEST_CASE("image_compare gives OpenCV's largest difference and PSNR") {
  const Image a = noise_image({2500, 70}, 1);
  const Image b = noise_image({2500, 70}, 2);
  const Difference ours = difference_of(a, b);
  CHECK(ours.largest == cv::norm(matrix_of(a), matrix_of(b), cv::NORM_INF));
  CHECK(ours.psnr_decibels(a.size()) == doctest::Approx(cv::PSNR(matrix_of(a), matrix_of(b))));
}

}  // namespace
}  // namespace gpucensus
