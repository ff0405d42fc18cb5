// Every variant of every workload against its reference, at sizes and on inputs that it was not tuned to.
#include <numeric>

#include "probe/measure/random.hpp"
#include "probe/workloads/algorithms/radix_sort.hpp"
#include "probe/workloads/algorithms/sha256.hpp"
#include "probe/workloads/vision/segment_fit.hpp"
#include "tests/kernels/device.hpp"

namespace gpucensus {
namespace {

TEST_SUITE_BEGIN("device");

TEST_CASE("every variant agrees with its reference") {
  Workbench bench = test_device().bench();
  for_each_plan(bench, [&](const Plan& plan) {
    check_variants(bench, plan, plan.load(plan.check_amount));
    check_variants(bench, plan, plan.load(2 * plan.sizing.smallest));
  });
}

TEST_CASE("every correctness check passes") {
  Workbench bench = test_device().bench();
  run_checks(bench);
}

TEST_CASE("image workloads are right on photographs, noise and flat images, from 1x1 to 12 megapixels") {
  Workbench bench = test_device().bench();
  for_each_plan(bench, [&](const Plan& plan) {
    if (!plan.load_image) return;
    for (const Extent size : {Extent{1920, 1080}, {4001, 3003}, {17, 5}, {1, 1}, {2, 40}, {16, 16}}) {
      for (const Image& image : {photograph(size), noise_image(size), flat_image(size, 255)})
        check_variants(bench, plan, plan.load_image(image));
    }
  });
}

TEST_CASE("image workloads are right in every pixel of a photograph, and at random small sizes") {
  Workbench bench = test_device().bench({.check_everything = true});
  for_each_plan(bench, [&](const Plan& plan) {
    if (!plan.load_image) return;
    check_variants(bench, plan, plan.load_image(photograph({501, 299})));
    Random random(7);
    for (int i = 0; i < 20; ++i) {
      const Extent size{1 + random.below(70), 1 + random.below(40)};
      check_variants(bench, plan, plan.load_image(noise_image(size, random.next())));
    }
  });
}

TEST_CASE("resize reaches any size, larger or smaller") {
  for (const Extent target : {Extent{1, 1}, {640, 3}, {5, 333}, {257, 129}}) {
    Workbench bench = test_device().bench({.resize_to = target, .check_everything = true});
    const Plan plan = plan_named(bench, "resize");
    for (const Extent size : {Extent{1, 1}, {2, 1}, {257, 129}, {2001, 40}})
      check_variants(bench, plan, plan.load_image(noise_image(size)));
  }
}

TEST_CASE("sha256 gives the digests that FIPS 180 publishes") {
  using Digest = std::array<std::uint32_t, 8>;
  const std::vector<std::string> messages{
      "", "abc", "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", std::string(1'000'000, 'a')};
  const Digest published[] = {
      {0xe3b0c442, 0x98fc1c14, 0x9afbf4c8, 0x996fb924, 0x27ae41e4, 0x649b934c, 0xa495991b, 0x7852b855},
      {0xba7816bf, 0x8f01cfea, 0x414140de, 0x5dae2223, 0xb00361a3, 0x96177a9c, 0xb410ff61, 0xf20015ad},
      {0x248d6a61, 0xd20638b8, 0xe5c02693, 0x0c3e6039, 0xa33ce459, 0x64ff2167, 0xf6ecedd4, 0x19db06c1},
      {0xcdc76e5c, 0x9914fb92, 0x81a1c7e2, 0x84d73e67, 0xf1809a48, 0xa497200e, 0x046d39cc, 0xc7112cd0}};
  for (std::size_t i = 0; i < messages.size(); ++i) CHECK(sha256_of(messages[i]) == published[i]);

  Workbench bench = test_device().bench();
  const Plan plan = plan_named(bench, "sha256");
  const std::vector short_messages(messages.begin(), messages.end() - 1);
  check_variants(bench, plan, sha256_problem(bench, short_messages, short_messages.size()));
  std::vector<std::string> of_every_length;
  while (of_every_length.size() < 200) of_every_length.emplace_back(of_every_length.size(), '\xC3');
  check_variants(bench, plan, sha256_problem(bench, of_every_length, of_every_length.size()));
}

TEST_CASE("sha256 takes a message of a million bytes") {
  Workbench bench = test_device().bench();
  check_variants(bench, plan_named(bench, "sha256"),
                 sha256_problem(bench, {"abc", std::string(1'000'000, 'a')}, 2));
}

TEST_CASE("radix_sort takes empty, tiny and lopsided inputs") {
  using Keys = std::vector<std::uint32_t>;
  Keys falling(70'001);
  std::iota(falling.rbegin(), falling.rend(), 0xFFFF0000);
  Keys one_apart(50'000, 0xFFFFFFFF);
  one_apart[33'333] = 0;
  Workbench bench = test_device().bench({.check_everything = true});
  const Plan plan = plan_named(bench, "radix_sort");
  for (const Keys& keys : {Keys{}, Keys{7}, Keys{2, 1}, Keys{0xFFFFFFFF, 0, 0x80000000}, Keys(4097, 5),
                           falling, one_apart, random_values<std::uint32_t>(1, 3, 100'003)}) {
    check_variants(bench, plan, sort_problem(bench, keys));
  }
  check_variants(bench, plan, plan.load(3'000'017));
}

TEST_CASE("segment_fit takes empty, tiny and lopsided inputs") {
  Segment zigzag;
  for (int i = 0; i < 5000; ++i) zigzag.push_back({i / 10, std::abs(i % 80 - 40)});
  std::vector<Segment> lopsided(300, {{1, 1}, {2, 2}});
  lopsided[123] = zigzag;
  Workbench bench = test_device().bench({.check_everything = true});
  const Plan plan = plan_named(bench, "segment_fit");
  using Segments = std::vector<Segment>;
  for (const Segments& segments : {Segments{}, Segments(1), Segments{Segment(1, {3, 4})},
                                   Segments{{}, Segment(20, {9, 9}), {}}, lopsided}) {
    check_variants(bench, plan, segment_problem(bench, segments, 2));
  }
}

TEST_CASE("a kernel that computes something else, or only part of its work, is wrong") {
  struct Fault {
    const char *workload, *file, *piece, *replacement;
  };
  constexpr Fault kFaults[] = {
      {"vector_add", "vector_add.cl", "a[i] + b[i]", "a[i] + a[i]"},
      {"vector_add", "vector_add.cl", "i < count", "i < min(count, 100000u)"},  // right at the small size
      {"fp32", "chains.h", "pass < rounds *", "pass < rounds / 2 *"},
      {"erode3", "image.h", "height - 1", "height - 2"},
  };
  for (const Fault& fault : kFaults) {
    CAPTURE(std::string(fault.replacement));
    const EditedKernels kernels(fault.file, fault.piece, fault.replacement);
    Workbench bench = test_device().bench(kernels.settings());
    Status status = Status::ok;
    try {
      measure(bench, *find_workload(fault.workload), plan_named(bench, fault.workload));
    } catch (const Failure& failure) {
      status = failure.status();
    }
    CHECK(status == Status::wrong);
  }
}

TEST_CASE("a frame whose launch does nothing only while its transfers are timed is wrong") {
  Workbench bench = test_device().bench();
  Plan plan = plan_named(bench, "erode3");
  plan.load_job = [load = plan.load_job] {
    Problem job = load();
    const auto was_checked = std::make_shared<bool>();
    job.launch = [=, launch = job.launch](const Variant& variant) {
      if (!*was_checked) launch(variant);
    };
    job.verify = [=, verify = job.verify](const Variant& variant) {
      verify(variant);
      *was_checked = true;
    };
    return job;
  };
  CHECK_THROWS_WITH(measure(bench, *find_workload("erode3"), plan), doctest::Contains("with its transfers"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace gpucensus
