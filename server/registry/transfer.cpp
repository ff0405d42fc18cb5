// Writes and reads exports.
#include "server/registry/transfer.hpp"

#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>
#include <ostream>

#include "schema/json.hpp"
#include "schema/report_json.hpp"
#include "server/registry/operations.hpp"
#include "server/store/access.hpp"

namespace gpucensus {

namespace store {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Token, name, hash, created, revoked)
}

namespace {

constexpr int kExportFormat = 1;
constexpr std::size_t kPartBytes = 65536;
constexpr std::size_t kMaxLineBytes = 64 * kMaxReportBytes;

// A public export does not say who sent what, so all of it has one vote.
constexpr std::string_view kImportSubmitter = "import";

class Importer {
 public:
  explicit Importer(store::Database& db) : db_(db), change_(db) {}

  void take(std::string_view line) {
    if (ended_) throw std::runtime_error("the export has ended already");
    const bool first = !std::exchange(started_, true);
    if (first && line.find("\"gpucensus_export\":") != std::string_view::npos)
      return take_header(parse(line));
    if (!whole_) return add(line, {.submitter = std::string(kImportSubmitter)});
    const Json item = parse(line);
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
    change_.commit();
    return imported_;
  }

 private:
  static Json parse(std::string_view line) {
    return Json::parse(line, [](int depth, Json::parse_event_t, Json&) {
      if (depth > static_cast<int>(kMaxNesting)) throw std::runtime_error("nested too deeply");
      return true;
    });
  }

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
    for (const Json& id : header.at("hidden")) change_.hide(id.get<std::string>(), true);
    for (const Json& submitter : header.at("blocked")) change_.block(submitter.get<std::string>(), true);
  }

  void add(std::string_view text, store::Envelope envelope) {
    Submission submission(text);
    envelope.id = submission.envelope.id;
    if (!whole_) envelope.received = submission.envelope.received;
    submission.envelope = std::move(envelope);
    const auto earlier = change_.submit(submission);
    if (earlier && !same_report(*earlier, text))
      throw std::runtime_error("this registry has another report of that id");
    ++(earlier ? imported_.known : imported_.added);
  }

  store::Database& db_;
  Change change_;
  Imported imported_;
  bool started_ = false, whole_ = false, ended_ = false;
};

// As std::getline, but with a limit.
bool read_line(std::istream& in, std::string& line) {
  line.clear();
  std::array<char, 65536> piece;
  while (in.getline(piece.data(), piece.size()).fail() && !in.eof() && !in.bad()) {
    line.append(piece.data(), in.gcount());
    if (line.size() > kMaxLineBytes) throw std::runtime_error("too long");
    in.clear();
  }
  if (in.bad()) throw std::runtime_error("cannot be read");
  line.append(piece.data(), in.gcount() - (in.eof() ? 0 : 1));
  return !in.eof() || !line.empty();
}

}  // namespace

bool export_public_part(store::Database& db, std::int64_t& seq, std::string& lines) {
  const std::vector<store::Envelope> batch = store::reports_after(db, seq);
  for (const store::Envelope& envelope : batch) {
    if (lines.size() >= kPartBytes) break;
    seq = envelope.seq;
    if (!envelope.visible) continue;
    std::string text = store::report_text(db, seq);
    std::erase_if(text,
                  [](char c) { return c == '\n' || c == '\r'; });  // in JSON these are only ever padding
    lines += text;
    lines += '\n';
  }
  return !batch.empty();
}

void export_registry(store::Database& db, ExportKind kind, std::ostream& out) {
  const store::Transaction snapshot(db, store::Transaction::Kind::read);
  if (kind == ExportKind::public_reports) {
    std::int64_t seq = 0;
    for (std::string lines; out && export_public_part(db, seq, lines); lines.clear()) out << lines;
    return;
  }
  const Json header{{"gpucensus_export", kExportFormat},
                    {"address_key", store::address_key(db)},
                    {"tokens", store::tokens(db)},
                    {"hidden", store::banned(db, store::Ban::hidden_report)},
                    {"blocked", store::banned(db, store::Ban::blocked_submitter)}};
  out << header << '\n';
  std::int64_t count = 0;
  store::for_each_report(db, [&](const store::Envelope& envelope) {
    if (!out) return;
    const Json item{{"received", envelope.received},
                    {"submitter", envelope.submitter},
                    {"delete_hash", envelope.delete_hash},
                    {"report", store::report_text(db, envelope.seq)}};
    out << item.dump() << '\n';
    ++count;
  });
  out << Json{{"end", count}} << '\n';
}

Imported import_registry(store::Database& db, std::istream& in) {
  Importer importer(db);
  std::int64_t number = 1;
  try {
    for (std::string line; read_line(in, line); ++number) {
      if (line.find_first_not_of(" \t\r") != std::string::npos) importer.take(line);
    }
  } catch (const Json::exception&) {
    throw std::runtime_error(fmt::format("line {} is damaged or cut off. Nothing was imported", number));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("line {}: {}. Nothing was imported", number, error.what()));
  }
  return importer.finish();
}

}  // namespace gpucensus
