// program_binary: a program is built, saved, released, loaded again and run, as in an app that caches
// kernels.
#include "probe/backends/phase.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

void check_scramble(Workbench& bench, Program& program, const std::string& origin, std::uint32_t seed) {
  constexpr std::size_t kWords = 64;
  const auto words = poisoned_array<std::uint32_t>(bench, kWords);
  try {
    run_items(bench, entry_point(bench, program, "scramble", 1), kWords, {words.buffer(), seed, u32(kWords)});
  } catch (const GroupRefused& refusal) {
    throw OutOfMemory(refusal.what());  // a group of one item cannot be made smaller
  }
  const std::vector<std::uint32_t> got = read_all(words);
  for (std::uint32_t i = 0; i < kWords; ++i) {
    if (const std::uint32_t expected = (i + seed) * 0x9E3779B1U; got[i] != expected)
      fail_wrong("element " + std::to_string(i) + " from the program " + origin, got[i], expected);
  }
}

void release(std::shared_ptr<Program>& program) {
  const PhaseScope releasing(Phase::releasing);
  program.reset();
}

}  // namespace

Check plan_program_binary(Workbench& bench) {
  // The workbench would keep the program to the end, so this builds one that it can release.
  const std::string name = "program_binary";
  std::shared_ptr<Program> built =
      bench.session().build({name, assemble_source(bench.settings().files, bench.limits().api, name)});
  return [&bench, program = std::move(built)](Result&) mutable {
    check_scramble(bench, *program, "as built", 1);
    const std::string binary = program->binary();
    release(program);
    if (binary.empty()) throw Failure(Status::unsupported, "the driver gives no binary of a program");

    program = bench.session().load_binary(binary);
    check_scramble(bench, *program, "loaded from its binary", 2);
    release(program);
  };
}

}  // namespace gpucensus
