// Every kernel under Oclgrind, which reports stray accesses, data races and divergent barriers.
#include <set>

#include "tests/kernels/device.hpp"

namespace gpucensus {
namespace {

// What Oclgrind logs while `use` works on a device of that kind.
std::string findings(bool is_cpu, std::uint64_t local_bytes, const Settings& settings,
                     const std::function<void(Workbench&)>& use) {
  REQUIRE(test_device().device().name == "Oclgrind Simulator");
  Limits limits = limits_of(test_device().device());
  limits.is_cpu = is_cpu;
  limits.emulates_gpu = false;
  limits.local_bytes = local_bytes;
  limits.compute_units = 1;
  limits.group = {32, 2};
  limits.memory_bytes = 24 << 20;  // its race detector shadows every byte
  {
    Workbench bench = test_device().bench(limits, settings);
    use(bench);
  }
  return read_file(environment("OCLGRIND_LOG"), std::size_t{1} << 30)
      .substr(0, 4000);  // each context starts it anew
}

// A simulator is slow, so images are small, and each form runs with one size of group.
void run_forms(Workbench& bench, Plan plan) {
  std::set<std::string> forms;
  std::erase_if(plan.variants, [&](const Variant& variant) { return !forms.insert(variant.form).second; });
  check_variants(bench, plan,
                 plan.load_image ? plan.load_image(noise_image({37, 19})) : plan.load(plan.check_amount));
}

TEST_SUITE_BEGIN("oclgrind");

TEST_CASE("a missing barrier is found") {
  const EditedKernels kernels("local_memory.cl", "BARRIER();", "");
  const std::string found = findings(false, 32768, kernels.settings(), [](Workbench& bench) {
    const Plan plan = plan_named(bench, "local_memory");
    plan.load(plan.check_amount).launch(plan.variants.front());
    bench.session().finish();
  });
  CHECK(found.find("data race") != std::string::npos);
}

TEST_CASE("the kernels are clean in their shapes for GPUs and for CPUs") {
  for (const bool is_cpu : {false, true}) {
    CAPTURE(is_cpu);
    CHECK(findings(is_cpu, 49152, {}, [](Workbench& bench) {
            for_each_plan(bench, [&](const Plan& plan) { run_forms(bench, plan); });
          }) == "");
  }
}

TEST_CASE("the correctness checks pass, and their kernels are clean") {
  CHECK(findings(false, 49152, {}, run_checks) == "");
}

TEST_CASE("the kernels that follow the size of on-chip memory are clean where it is small") {
  for (const std::uint64_t local_bytes : {16384, 4096}) {
    CHECK(findings(false, local_bytes, {}, [](Workbench& bench) {
            for (const char* name : {"local_memory", "histogram"}) run_forms(bench, plan_named(bench, name));
            Plan sorting = plan_named(bench, "radix_sort");
            sorting.check_amount = 1201;
            run_forms(bench, sorting);
          }) == "");
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace gpucensus
