// Verdicts on entries, allow-lists and regressions, and that all who judge agree.
#include <doctest/doctest.h>

#include <random>

#include "schema/verdict/allowlist_file.hpp"
#include "tests/schema/made_up_reports.hpp"

namespace gpucensus::made_up {
namespace {

using Texts = std::vector<std::string>;

std::string verdict_on_entry(const Inbox& inbox, const Texts& texts) {
  const std::vector<Rule> rules = parse_rules(texts, Scope::gpus);
  const EntryPtr entry = inbox.entry();
  const EntryDecision decision = judge(rules, *entry);
  return fmt::format("{}: {}", name_of(decision.verdict), explain(decision, *entry));
}

std::string allowlist_text(const std::vector<EntryPtr>& entries, const Texts& texts) {
  Allowlist list({parse_rules(texts, Scope::gpus)});
  for (const EntryPtr& entry : entries) list.add(entry);
  std::string text;
  for (AllowlistFile file(list, AllowlistFormat::json); file.write_part(text);) {
  }
  return text;
}

const std::vector<Result> kAllWrong{result("vector_add", Status::wrong), result("fp32", Status::wrong),
                                    result("median3", Status::wrong)};

// Draws on few enough hosts, drivers and workloads that reports meet, and disagree.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  Device device(const std::string& driver) {
    Device made{.name = "Mali-G610", .driver = driver, .version = pick({"1.2", "3.0"})};
    made.memory_bytes = pick({4'000'000'000, 8'000'000'000});
    made.app_loadable = pick<std::optional<bool>>({true, true, true, false, {}});
    made.extensions = pick<std::optional<Texts>>({Texts{"cl_khr_fp16"}, Texts{}, {}});
    for (const char* workload : {"vector_add", "fp32", "median3", "median5", "upload"}) {
      if (random_() % 8 == 0) continue;
      const Status status =
          random_() % 4 > 0 ? Status::ok : static_cast<Status>(random_() % names_of(Status{}).size());
      Result& added =
          made.results.emplace_back(result(workload, status, 90 + static_cast<double>(random_() % 20)));
      added.sizing =
          pick({SizingKind::fitted, SizingKind::fitted, SizingKind::chosen, SizingKind::shortened});
      added.disturbed = random_() % 8 == 0;
      added.revision += random_() % 16 == 0;
      added.metrics = {{"frame_ms", static_cast<double>(random_() % 16)}};
    }
    return made;
  }

  Report any_report() {
    const std::string driver = pick({"1.9", "1.10"});
    Report made = report({}, driver, pick({kBoard, phone("UQ1A.240205.004"), phone("AP1A.240305.019")}));
    made.devices = {device(driver)};
    if (random_() % 4 == 0) made.devices.push_back(device(driver));
    made.created = rfc3339(1'700'000'000 + random_() % 10);
    made.format = pick({1, 2, 2});
    made.label = pick({"", "a", "b"});
    made.source.tool = pick({"gpucensus", "gpucensus", "gpucensus", "gpucensus", "clinfo"});
    return made;
  }

  Texts rules() {
    const Texts pool{"median3=ok",       "median5!=wrong",     "fp32>=100",        "median3.frame_ms<=8",
                     "version>=2",       "ext:cl_khr_fp16",    "driver>=1.10",     "vendor=Arm",
                     "!upload=ok",       "median5=skipped",    "api=opencl",       "host.kind=phone",
                     "memory_bytes>5e9", "median5=ok|fp32<95", "app_loadable=true"};
    Texts texts;
    std::ranges::sample(pool, std::back_inserter(texts), 1 + random_() % 2, random_);
    return texts;
  }

  std::mt19937& engine() { return random_; }

 private:
  std::mt19937 random_;
};

}  // namespace

TEST_CASE("a failure stays in view until a later driver has passed that workload") {
  Inbox inbox;
  inbox.send("a", report(core_with({result("median5", Status::wrong)}), "1.0"));
  inbox.send("a", report(core_with(), "2.0"));
  CHECK(inbox.entry()->shown->description.driver == "2.0");
  CHECK(inbox.entry()->support == Support::partial);
  CHECK(verdict_on_entry(inbox, {"median5=ok"}) ==
        "unknown: median5=ok: median5 has no result; median5 was wrong on libmali 1.0");

  inbox.send("a", report(core_with({result("median5")}), "1.5"));
  CHECK(inbox.entry()->support == Support::verified);
}

TEST_CASE("an unconfirmed newer driver clears nothing, and its failure gives unknown") {
  Inbox inbox;
  inbox.send("token", report(core_with({result("median5", Status::wrong)}), "1.0"));
  inbox.send("a", report(core_with({result("median5"), result("median3", Status::wrong)}), "2.0"));
  CHECK(verdict_on_entry(inbox, {"median5=ok"}).starts_with("no"));
  CHECK(verdict_on_entry(inbox, {"median3=ok"}) ==
        "unknown: an unconfirmed newer driver (libmali 2.0) fails: median3=ok: median3 is wrong");

  inbox.send("b", report(core_with({result("median5"), result("median3", Status::wrong)}), "2.0"));
  CHECK(verdict_on_entry(inbox, {"median5=ok"}).starts_with("yes"));
  CHECK(verdict_on_entry(inbox, {"median3=ok"}).starts_with("no"));
}

TEST_CASE("an entry whose newest driver is broken never reads yes, whatever the rules ask") {
  for (const char* submitter : {"a", "token"}) {
    Inbox inbox;
    inbox.send(submitter, report(core_with(), "1.0"));
    inbox.send("b", report(kAllWrong, "2.0"));
    CHECK(verdict_on_entry(inbox, {"api=opencl"}).ends_with("no kernel passed"));
    CHECK(!verdict_on_entry(inbox, {"api=opencl"}).starts_with("yes"));
  }
  const std::vector<Rule> rules = parse_rules(Texts{"api=opencl"}, Scope::gpus);
  CHECK(judge(rules, report(kAllWrong)).reason == "no kernel passed");
}

TEST_CASE("identical cards in one host must all pass") {
  Report twins = report(core_with());
  twins.devices.push_back(report(core_with({result("median3", Status::wrong)})).devices[0]);
  const std::vector<Rule> rules = parse_rules(Texts{"median3=ok"}, Scope::gpus);
  CHECK(judge(rules, twins).decision.verdict == Verdict::no);

  twins.devices[0].memory_bytes = 12'000'000'000;
  twins.devices[1].memory_bytes = 8'000'000'000;
  CHECK(judge(parse_rules(Texts{"memory_bytes>1e10"}, Scope::gpus), twins).decision.verdict == Verdict::no);
}

TEST_CASE("a token holder's wrong keeps a row out of pass, even when it is outvoted") {
  Inbox inbox;
  for (const char* submitter : {"a", "b", "c"}) inbox.send(submitter, report(core_with()));
  inbox.send("token", report(core_with({result("median3", Status::wrong)})));
  CHECK(allowlist_text({inbox.entry()}, {"median3=ok"})
            .ends_with(R"("omitted":{"disputed":1},"pass":[],"fail":[]})"
                       "\n"));
}

TEST_CASE("Android builds are ordered by age, and not by the letters of their ids") {
  const auto history = [](const Host& older, const Host& newer) {
    Inbox inbox;
    inbox.send("a", report(core_with(), "1.0", newer));
    inbox.send("a", report(core_with({result("median3", Status::wrong)}), "1.0", older));
    CHECK(inbox.entry()->shown->description.os_build == newer.os_build);
    CHECK(inbox.entry()->regressions.empty());
  };
  history(phone("UQ1A.240205.004"), phone("AP1A.240305.019"));
  history(phone("UQ1A.240205.004/9"), phone("UQ1A.240205.004/10"));
  history(phone("Z9", "2024-02-20"), phone("A1", "2024-03-20"));
  history(phone("UQ1A.240205.004"), phone("A1", "2024-03-20"));
  history(phone("UQ1A.240205.004", "2024-04-20"), phone("AP1A.240305.019"));
  history(phone("UP1A.231005.007/3B", "2023-11-01"), phone("UP1A.231005.007/6C"));
}

TEST_CASE("no anonymous report brings back a runtime that a token holder saw an update remove") {
  const auto on_android = [](const char* version, RuntimeStatus status, std::vector<Result> results = {}) {
    Host host = phone(std::string("B") + version);
    host.os_version = version;
    Report made = report(std::move(results), "1.0", host);
    made.runtimes[0].status = status;
    if (status != RuntimeStatus::ok) made.devices.clear();
    return made;
  };
  Report imported = on_android("14", RuntimeStatus::ok);
  imported.source.tool = "clinfo";
  for (const Report& anonymous :
       {imported, on_android("15", RuntimeStatus::ok), on_android("15", RuntimeStatus::absent)}) {
    Inbox inbox;
    inbox.send("token", on_android("13", RuntimeStatus::ok, core_with()));
    inbox.send("token", on_android("14", RuntimeStatus::failed));
    inbox.send("a", anonymous);
    CHECK(verdict_on_entry(inbox, {"median3=ok"}) == "no: OpenCL fails on start");
  }
}

TEST_CASE("a rule on a user's test is judged on the driver with the best evidence on that test") {
  const auto tested = [](Status status, const char* driver, std::vector<Result> results = {}) {
    results.push_back({.workload = "camera/nv21", .status = status, .digest = std::string(16, '1')});
    return report(std::move(results), driver);
  };
  Inbox inbox;
  inbox.send("token", tested(Status::wrong, "1.0"));
  inbox.send("a", tested(Status::ok, "2.0", {result("launch")}));
  CHECK(verdict_on_entry(inbox, {"camera/nv21=ok"}) ==
        "no: on libmali 1.0: camera/nv21=ok: camera/nv21 is wrong");
  inbox.send("token", tested(Status::ok, "3.0"));
  CHECK(verdict_on_entry(inbox, {"camera/nv21=ok"}) == "yes: on libmali 3.0: meets every rule");
  inbox.send("token", tested(Status::wrong, "4.0"));
  inbox.send("token", report(core_with(), "5.0"));
  CHECK(verdict_on_entry(inbox, {"camera/nv21=ok"})
            .ends_with("has no result; camera/nv21 was wrong on libmali 4.0"));
}

TEST_CASE("no change spans revisions, and no slowdown rests on a shortened or disturbed figure") {
  const auto change = [](const std::function<void(Result&)>& edit) {
    Result after = result("fp32", Status::ok, 50);
    edit(after);
    return change_between(*outcome_of(result("fp32")), *outcome_of(after));
  };
  CHECK(change([](Result&) {}) == ChangeKind::slower);
  CHECK(change([](Result& r) { r.value = 200; }) == ChangeKind::faster);
  CHECK(!change([](Result& r) { r.value = 96; }));
  CHECK(!change([](Result& r) { r.noise = 0.6; }));
  CHECK(!change([](Result& r) { r.sizing = SizingKind::shortened; }));
  CHECK(!change([](Result& r) { r.disturbed = true; }));
  CHECK(!change([](Result& r) { ++r.revision; }));
}

TEST_CASE("the order in which reports arrive changes nothing") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Inbox inbox;
    // Few voters with many runs each, or more voters than are counted.
    for (int i = 0; i < 250; ++i) {
      const std::string name =
          dice.pick({"token", "address"}) + std::to_string(dice.engine()() % (seed % 2 ? 1 : 60));
      inbox.send(name, dice.any_report());
    }
    const std::vector<EntryPtr> first = entries_of(inbox.runs);
    std::ranges::shuffle(inbox.runs, dice.engine());
    const std::vector<EntryPtr> second = entries_of(inbox.runs);
    REQUIRE(first.size() == second.size());
    for (std::size_t i = 0; i < first.size(); ++i) {
      CHECK(first[i]->shown->source.report_id == second[i]->shown->source.report_id);
      CHECK(first[i]->regressions.size() == second[i]->regressions.size());
      CHECK(std::ranges::equal(first[i]->drivers, second[i]->drivers, {}, &Evidence::outcomes,
                               &Evidence::outcomes));
    }
    const Texts rules = dice.rules();
    CHECK(allowlist_text(first, rules) == allowlist_text(second, rules));
  }
}

TEST_CASE("check, the list and the allow-list give one driver the same verdict") {
  Dice dice(1);
  std::map<Verdict, int> seen;
  for (int round = 0; round < 2000; ++round) {
    CAPTURE(round);
    const Report sent = dice.any_report();
    Inbox inbox;
    inbox.send(dice.pick({"token", "address"}), sent);
    const EntryPtr entry = inbox.entry();
    const AllowlistOptions everything{parse_rules(dice.rules(), Scope::gpus), true, true, true};

    const ReportDecision checked = judge(everything.rules, sent);
    const EntryDecision listed = judge(everything.rules, *entry);
    REQUIRE(listed.verdict == checked.decision.verdict);
    REQUIRE(explain(listed, *entry) == checked.reason);
    const Placement expected = listed.verdict == Verdict::yes  ? Placement::pass
                               : listed.verdict == Verdict::no ? Placement::fail
                                                               : Placement::omitted;
    REQUIRE(place_in_allowlist(*entry, *entry->shown, everything).placement == expected);
    // By default the allow-list admits less, and never more.
    const bool admitted =
        place_in_allowlist(*entry, *entry->shown, {everything.rules}).placement == Placement::pass;
    REQUIRE((!admitted || listed.verdict == Verdict::yes));
    ++seen[listed.verdict];
  }
  CHECK(seen.size() == 3);
}

}  // namespace gpucensus::made_up
