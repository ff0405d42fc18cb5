// From runs to votes, outcomes and support.
#include <doctest/doctest.h>

#include <set>

#include "schema/text.hpp"
#include "tests/schema/made_up_reports.hpp"

namespace gpucensus::made_up {
namespace {

// A word for each run of median3, the oldest first: a status, with a count before it if it repeats.
// Voters are separated by commas, and one that begins with "token" has a token.
Inbox inbox_of(std::string_view table_row) {
  Inbox inbox;
  int voters = 0;
  for (const std::string_view voter : split(table_row, ",")) {
    const std::string name = fmt::format("{}{}", voter.starts_with("token") ? "token" : "address", ++voters);
    std::uint64_t repeats = 1;
    for (const std::string_view word : split(voter, " ")) {
      if (const auto number = parse_integer(word)) repeats = *number;
      const auto status = from_name<Status>(word);
      if (!status) continue;
      for (; repeats > 0; --repeats) inbox.send(name, report(core_with({result("median3", *status)})));
      repeats = 1;
    }
  }
  return inbox;
}

Outcome median3_of(const Inbox& inbox) { return *inbox.entry()->shown->outcome("median3"); }

Report changed(Report made, const std::function<void(Result&)>& change) {
  change(made.devices[0].results[0]);
  return made;
}

}  // namespace

TEST_CASE("runs make a vote, and votes make an outcome") {
  struct Row {
    const char *runs, *status, *support;
    bool disputed = false;
  };
  const Row rows[]{
      {"29 wrong ok", "wrong", "partial"},
      {"wrong ok", "wrong", "partial"},
      {"ok wrong ok", "ok", "verified", true},
      {"20 ok 2 wrong", "wrong", "partial"},
      {"token wrong 24 ok", "wrong", "partial"},
      {"token wrong 25 ok", "ok", "verified"},
      {"token wrong 30 skipped", "wrong", "partial"},
      {"29 ok timeout", "ok", "verified"},
      {"crashed ok", "ok", "verified"},
      {"ok crashed", "crashed", "partial"},
      {"crashed error error ok ok", "error", "partial"},
      {"ok unsupported", "unsupported", "claimed"},
      {"ok skipped", "ok", "verified"},
      {"skipped", "skipped", "claimed"},
      {"ok, wrong", "unknown", "claimed", true},
      {"ok, ok, 40 wrong", "ok", "verified", true},
      {"ok, ok, wrong, crashed, crashed", "crashed", "partial", true},
      {"ok, skipped", "ok", "verified"},
  };
  for (const Row& row : rows) {
    CAPTURE(std::string(row.runs));
    const Inbox inbox = inbox_of(row.runs);
    CHECK(status_name(median3_of(inbox)) == row.status);
    CHECK(name_of(inbox.entry()->support) == row.support);
    CHECK(inbox.entry()->disputed == row.disputed);
  }
}

TEST_CASE("a tie on a failure is never verified, whichever workload it is on") {
  Inbox inbox;
  inbox.send("a", report(core_with({result("median5")})));
  inbox.send("b", report(core_with({result("median5", Status::wrong)})));
  CHECK(inbox.entry()->support != Support::verified);
  CHECK(inbox.entry()->disputed);
}

TEST_CASE("runs count by when they were created, which is never later than their arrival") {
  const Report older = report(core_with({result("median3", Status::crashed)}));
  const Report newer = report(core_with());
  Inbox inbox;
  inbox.send("a", newer);
  inbox.send("a", older);
  CHECK(inbox.entry()->support == Support::verified);

  Report from_the_future = older;
  from_the_future.created = "2999-01-01T00:00:00Z";
  inbox = {};
  inbox.send("a", from_the_future, 1'600'000'000);
  inbox.send("a", newer);
  CHECK(inbox.entry()->support == Support::verified);
}

TEST_CASE("a voter's runs of format 2 replace those of format 1, a workload at a time") {
  Report first = report(core_with({result("median3", Status::wrong), result("median5", Status::wrong)}));
  first.format = 1;
  Inbox inbox;
  inbox.send("token", first);
  inbox.send("token", report(core_with()));
  CHECK(median3_of(inbox).passes());
  CHECK(inbox.entry()->shown->outcome("median5")->fails());
}

TEST_CASE("a label makes a voter of its own only with a token, and is never a submitter") {
  for (const bool trusted : {true, false}) {
    Inbox inbox;
    for (const char* label : {"shelf-1", "shelf-2", "shelf-3"}) {
      Report labelled = report(core_with());
      labelled.label = label;
      inbox.send(trusted ? "token" : "address", labelled);
    }
    CHECK(median3_of(inbox).votes() == (trusted ? 3 : 1));
    CHECK(inbox.entry()->shown->submitters == 1);
  }
}

TEST_CASE("a vote's figure is the median of its undisturbed runs of the present revision") {
  Inbox inbox;
  for (const double value : {90, 100, 500}) inbox.send("a", report({result("median3", Status::ok, value)}));
  inbox.send("a", changed(report({result("median3", Status::ok, 1)}), [](Result& r) { r.disturbed = true; }));
  inbox.send("a", changed(report({result("median3", Status::ok, 2)}), [](Result& r) { ++r.revision; }));
  CHECK(median3_of(inbox).figure->value == 100);
}

TEST_CASE("at a chosen size only the status and the 1080p figures are evidence") {
  Inbox inbox;
  inbox.send("a", changed(report({result("median3")}), [](Result& r) {
               r.sizing = SizingKind::chosen;
               r.metrics = {{"frame_ms", 4}, {"share_of_limit", 0.01}};
             }));
  const Outcome outcome = median3_of(inbox);
  CHECK(outcome.passes());
  CHECK(!outcome.figure);
  CHECK(outcome.metrics == std::vector<Metric>{{SharedText("frame_ms"), 4}});
}

TEST_CASE("a timeout counts only when undisturbed, at a fitted size, and at the default limit or longer") {
  const auto counts = [](const std::function<void(Result&)>& change) {
    Result timeout = result("median3", Status::timeout);
    change(timeout);
    return outcome_of(timeout).has_value();
  };
  CHECK(counts([](Result&) {}));
  CHECK(counts([](Result& r) { r.timeout_s = 60; }));
  CHECK(!counts([](Result& r) { r.timeout_s = 59; }));
  CHECK(!counts([](Result& r) { r.disturbed = true; }));
  CHECK(!counts([](Result& r) { r.sizing = SizingKind::chosen; }));
}

TEST_CASE("a device on which only the transfers pass is broken") {
  Inbox inbox;
  inbox.send("a", report({result("upload"), result("download"), result("fp32", Status::compile_error)}));
  CHECK(inbox.entry()->support == Support::broken);
}

TEST_CASE("only the latest voters count, and those without a token never push out those with one") {
  Inbox inbox;
  inbox.send("token", report({result("median3", Status::wrong)}));
  for (int i = 0; i < 60; ++i) inbox.send(fmt::format("a{}", i), report({result("median3", Status::ok, i)}));
  const Outcome outcome = median3_of(inbox);
  CHECK(outcome.passed == 25);
  CHECK(outcome.figure->low == 35);
  CHECK(outcome.wrong_by_token);
  CHECK(inbox.entry()->shown->submitters == 61);
}

TEST_CASE("voters who did not run a workload do not push out those who did") {
  Inbox inbox;
  inbox.send("first", report({result("median5", Status::wrong)}));
  for (int i = 0; i < 30; ++i) inbox.send(fmt::format("a{}", i), report(core_with()));
  CHECK(inbox.entry()->support == Support::partial);
}

TEST_CASE("however many runs there are, only those that can matter are read") {
  Inbox inbox;
  inbox.send("token", report({result("median5", Status::wrong)}));
  for (int i = 0; i < 500; ++i) inbox.send("token", report(core_with()));
  std::vector<const RunHeader*> headers;
  headers.reserve(inbox.runs.size());
  for (const Run& run : inbox.runs) headers.push_back(&run.header);
  std::set<const RunHeader*> read;
  const Evidence evidence = evidence_of(headers, [&](const RunHeader& header) -> const Run& {
    read.insert(&header);
    return inbox.runs[std::ranges::find(headers, &header) - headers.begin()];
  });
  CHECK(read.size() == 26);
  CHECK(evidence.outcome("median5")->fails());
}

TEST_CASE("only the probe can say that a device has no runtime") {
  Report absent = report({});
  absent.devices.clear();
  absent.runtimes[0].status = RuntimeStatus::absent;
  CHECK(entries_of(runs_of(absent)).at(0)->support == Support::none);
  absent.source.tool = "clinfo";
  CHECK(runs_of(absent).empty());
}

}  // namespace gpucensus::made_up
