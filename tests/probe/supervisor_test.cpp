// The supervisor's deadlines, its messages, and its reading of the linker's complaints.
#include <doctest/doctest.h>

#include <cmath>

#include "probe/backends/shared_library.hpp"
#include "probe/supervisor/deadline.hpp"
#include "probe/supervisor/messages.hpp"

namespace gpucensus {

TEST_CASE("each build has a limit of its own, and its time is not charged to the workload") {
  Deadline deadline(Seconds(60), Seconds(1000));
  CHECK(deadline.due() == Seconds(1060));
  deadline.update({{Phase::building}}, Seconds(1010));
  CHECK(deadline.due() == Seconds(1310));
  deadline.update({}, Seconds(1200));
  CHECK(deadline.due() == Seconds(1250));
  deadline.update({{Phase::trial}}, Seconds(1220));
  CHECK(deadline.due() == Seconds(1250));
  deadline.update({{Phase::trial, Phase::building}}, Seconds(1230));
  CHECK(deadline.due() == Seconds(1530));
  deadline.update({}, Seconds(1400));
  CHECK(deadline.due() == Seconds(1420));
}

TEST_CASE("an optional step has one short limit, whatever it builds") {
  Deadline deadline(Seconds(60), Seconds(0));
  deadline.update({{}, "shape"}, Seconds(5));
  deadline.update({{Phase::building}, "shape"}, Seconds(6));
  deadline.update({{}, "shape"}, Seconds(12));
  CHECK(deadline.due() == Seconds(15));
  deadline.update({}, Seconds(14));
  CHECK(deadline.due() == Seconds(69));
}

TEST_CASE("messages keep their kind and their content, and a figure that is no number is refused") {
  const Request request = decode_request(encode_request({300, RunStretch{"fp32", 0.25}, {{"a step"}, true}}));
  CHECK(request.device == 300);
  CHECK(std::get<RunStretch>(request.task).seconds == 0.25);
  CHECK(request.skipped.names == std::vector<std::string>{"a step"});

  const std::string bytes("\x89PNG\n\0\xFF\n", 8);
  CHECK(std::get<PngFile>(decode_reply(encode_reply(PngFile{bytes}))).bytes == bytes);
  const Reply failed =
      decode_reply(encode_reply(Failed{Status::skipped, Obstacle::nvrtc, "two\nlines \xFF"}));
  CHECK(std::get<Failed>(failed).obstacle == Obstacle::nvrtc);
  CHECK(std::get<Failed>(failed).detail == "two\nlines \uFFFD");

  const Result nonsense{.workload = "fp32", .status = Status::ok, .value = INFINITY, .unit = "GFLOP/s"};
  CHECK_THROWS_AS(decode_reply(encode_reply(Measured{nonsense})), Failure);
}

TEST_CASE("the complaints of glibc, musl and Bionic give the same causes") {
  struct Complaint {
    const char* message;
    LoadCause cause;
    const char* subject = "";
  };
  const Complaint complaints[] = {
      {"libOpenCL.so: cannot open shared object file: No such file or directory", LoadCause::not_installed},
      {"Error loading shared library libOpenCL.so: No such file or directory", LoadCause::not_installed},
      {R"(dlopen failed: library "libOpenCL.so" not found)", LoadCause::not_installed},
      {"libgsl.so: cannot open shared object file: No such file or directory", LoadCause::missing_dependency,
       "libgsl.so"},
      {"Error loading shared library libgsl.so: No such file or directory (needed by /lib/libOpenCL.so)",
       LoadCause::missing_dependency, "libgsl.so"},
      {R"(dlopen failed: library "libgsl.so" not found)", LoadCause::missing_dependency, "libgsl.so"},
      {R"x(dlopen failed: library "libgsl.so" not found: needed by /vendor/lib64/libOpenCL.so in namespace (default))x",
       LoadCause::missing_dependency, "libgsl.so"},
      {R"x(dlopen failed: library "/vendor/lib64/libOpenCL.so" needed or dlopened by "/data/gpucensus" is not )x"
       R"x(accessible for the namespace "(default)")x",
       LoadCause::namespace_refused},
      {R"(dlopen failed: cannot locate symbol "gsl_open" referenced by "/vendor/lib64/libOpenCL.so"...)",
       LoadCause::undefined_symbol},
      {R"(dlopen failed: "/vendor/lib/libOpenCL.so" is 32-bit instead of 64-bit)",
       LoadCause::wrong_word_size},
      {"libOpenCL.so: wrong ELF class: ELFCLASS32", LoadCause::wrong_word_size},
      {"libOpenCL.so: cannot open shared object file: Permission denied", LoadCause::unreadable},
      {"libOpenCL.so: file too short", LoadCause::linker_refused}};
  for (const Complaint& complaint : complaints) {
    INFO(std::string(complaint.message));
    const LoadFailure failure = read_linker_error("libOpenCL.so", complaint.message);
    CHECK(failure.cause == complaint.cause);
    CHECK(failure.subject == complaint.subject);
  }
}

}  // namespace gpucensus
