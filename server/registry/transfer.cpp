// Writes and reads exports.
#include "server/registry/transfer.hpp"

#include <fmt/core.h>

#include <istream>

#include "schema/json.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "schema/time.hpp"
#include "server/registry/operations.hpp"
#include "server/store/snapshot.hpp"

namespace gpucensus {

namespace store {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Token, name, hash, created, revoked)
}

namespace {

constexpr int kExportFormat = 1;
constexpr std::size_t kPartBytes = 65536;
// A whole export holds each report as a JSON string, in which one byte can take up to six.
constexpr std::size_t kMaxLineBytes = 8 * kMaxReportBytes;

// A public export does not say who sent what, so all its reports count as one submitter's.
constexpr std::string_view kImportSubmitter = "import";

class Importer {
 public:
  explicit Importer(store::Database& db) : db_(db), edit_(db) {}

  void take(std::string_view line) {
    if (ended_) throw std::runtime_error("the export has ended already");
    if (!std::exchange(started_, true)) {
      if (const Json first = parse_json(line); first.contains("gpucensus_export")) return take_header(first);
    }
    if (!whole_) return add(line, {.submitter = std::string(kImportSubmitter)});
    const Json item = parse_json(line);
    if (item.contains("end")) {
      if (item["end"] != imported_.added + imported_.known)
        throw std::runtime_error("reports are missing above it");
      ended_ = true;
      return;
    }
    add(item.at("report").get_ref<const std::string&>(), {.received = item.at("received"),
                                                          .submitter = item.at("submitter"),
                                                          .delete_hash = item.at("delete_hash")});
  }

  Imported finish() {
    if (whole_ && !ended_) throw std::runtime_error("the export is cut off: its last line is missing");
    edit_.commit();
    return imported_;
  }

 private:
  void take_header(const Json& header) {
    if (header.at("gpucensus_export").get<int>() != kExportFormat)
      throw std::runtime_error("this export's format is unknown; a newer release may have made it");
    whole_ = true;
    if (store::reports_after(db_, 0).empty() && store::banned(db_, store::Ban::blocked_submitter).empty()) {
      store::set_address_key(db_, header.at("address_key").get<std::string>());
    }
    const std::vector<store::Token> own = store::tokens(db_);
    for (const auto& token : header.at("tokens").get<std::vector<store::Token>>()) {
      const auto same = [&](const store::Token& other) {
        return other.name == token.name && other.hash == token.hash;
      };
      if (!store::insert_token(db_, token) && std::ranges::none_of(own, same)) {
        throw std::runtime_error(fmt::format("this registry has another token named {}", token.name));
      }
      if (token.revoked) store::revoke_token(db_, token.name);
    }
    for (const Json& item : header.value("suites", Json::array())) take_suite(item);
    for (const Json& id : header.at("hidden")) edit_.hide(id.get<std::string>(), true);
    for (const Json& submitter : header.at("blocked")) edit_.block(submitter.get<std::string>(), true);
  }

  void take_suite(const Json& item) {
    store::StoredSuite suite{read_listing(item.at("latest")), item.at("owner")};
    for (const Json& test : item.at("earlier")) suite.earlier.push_back(read_listing(test).tests.front());
    if (edit_.publish(suite) == Edit::Publication::taken)
      throw std::runtime_error(
          fmt::format("in this registry, another token owns the suite {}", suite.latest.name));
  }

  void add(std::string_view text, store::Envelope envelope) {
    if (!whole_) envelope.received = now();
    Submission submission(text, std::move(envelope));
    const auto earlier = edit_.submit(submission);
    if (earlier && !same_report(*earlier, text))
      throw std::runtime_error("this registry has another report of that id");
    ++(earlier ? imported_.known : imported_.added);
  }

  store::Database& db_;
  Edit edit_;
  Imported imported_;
  bool started_ = false, whole_ = false, ended_ = false;
};

// Each earlier version of a test is a listing of its own, since the names in one listing must differ.
Json suites_json(std::span<const store::StoredSuite> suites) {
  Json list = Json::array();
  for (const store::StoredSuite& suite : suites) {
    Json earlier = Json::array();
    for (const ListedTest& test : suite.earlier) earlier.push_back(listing_json({suite.latest.name, {test}}));
    list.push_back(
        {{"latest", listing_json(suite.latest)}, {"owner", suite.owner}, {"earlier", std::move(earlier)}});
  }
  return list;
}

// In JSON, a line break can only be white space between tokens.
std::string on_one_line(std::string json) {
  std::erase_if(json, [](char c) { return c == '\n' || c == '\r'; });
  return json;
}

}  // namespace

bool export_public_part(store::Database& db, bool trusted_only, std::int64_t& seq, std::string& lines) {
  const std::vector<store::Envelope> batch = store::reports_after(db, seq);
  for (const store::Envelope& envelope : batch) {
    if (lines.size() >= kPartBytes) break;
    seq = envelope.seq;
    if (envelope.visible && (!trusted_only || store::has_token(envelope.submitter)))
      lines += on_one_line(store::report_text(db, seq)) + '\n';
  }
  return !batch.empty();
}

void export_registry(store::Database& db, ExportKind kind,
                     const std::function<void(std::string_view)>& write_line) {
  const store::Snapshot snapshot = store::take_snapshot(db);
  if (kind == ExportKind::public_reports) {
    store::for_each_report(db, snapshot, [&](const store::Envelope& envelope, std::string_view compressed) {
      if (envelope.visible) write_line(on_one_line(store::decompress(compressed, envelope.seq)));
    });
    return;
  }
  const Json header{{"gpucensus_export", kExportFormat}, {"address_key", snapshot.address_key},
                    {"tokens", snapshot.tokens},         {"hidden", snapshot.hidden},
                    {"blocked", snapshot.blocked},       {"suites", suites_json(snapshot.suites)}};
  write_line(header.dump());
  std::int64_t count = 0;
  store::for_each_report(db, snapshot, [&](const store::Envelope& envelope, std::string_view compressed) {
    const Json item{{"received", envelope.received},
                    {"submitter", envelope.submitter},
                    {"delete_hash", envelope.delete_hash},
                    {"report", store::decompress(compressed, envelope.seq)}};
    write_line(item.dump());
    ++count;
  });
  write_line(Json{{"end", count}}.dump());
}

Imported import_registry(store::Database& db, std::istream& in) {
  Importer importer(db);
  const auto buffer = std::make_unique_for_overwrite<char[]>(kMaxLineBytes);  // uses memory only once written
  std::int64_t number = 1;
  const auto refusal = [&](std::string cause) {
    // The parser sees one line at a time, so its own line number would mislead.
    constexpr std::string_view kOwnLine = "line 1, ";
    if (const auto at = cause.find(kOwnLine); at != std::string::npos) {
      cause.erase(at, kOwnLine.size());
      cause += ". An export has one JSON object on each line";
    }
    return std::runtime_error(fmt::format("line {}: {}. Nothing was imported", number, cause));
  };
  try {
    for (; in.getline(buffer.get(), kMaxLineBytes); ++number) {
      const std::string_view line(buffer.get(), in.gcount() - (in.eof() ? 0 : 1));
      if (!trim(without_byte_order_mark(line)).empty()) importer.take(line);
    }
    if (!in.eof()) throw std::runtime_error(in.bad() ? "cannot be read" : "too long");
  } catch (const store::Error& error) {  // the database is at fault, not the line
    throw std::runtime_error(fmt::format("{}. Nothing was imported", error.what()));
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw refusal("a field is missing or has the wrong type: " + message.substr(message.find("] ") + 2));
  } catch (const InvalidJson& error) {
    throw refusal(error.path().empty() ? error.what() : error.path() + ": " + error.what());
  } catch (const std::runtime_error& error) {
    throw refusal(error.what());
  }
  return importer.finish();
}

}  // namespace gpucensus
