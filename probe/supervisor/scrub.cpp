// Replaces private words and patterns, and keeps text within the report's limits.
#include "probe/supervisor/scrub.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cctype>
#include <functional>

#include "probe/host/root.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// Gives the length of a match at the start of the text, or 0.
using Matcher = std::function<std::size_t(std::string_view)>;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

// Only matches that no letter or digit touches count: the user "nvidia" is not in "libnvidia-opencl".
// The API's own names, such as cl_khr_fp16, are passed over.
void replace_words(std::string& text, const Matcher& match, std::string_view with) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && is_word_character(text[at - 1])) continue;
    if (equal_ignoring_case(std::string_view(text).substr(at, 3), "cl_")) {
      while (is_word_character(text[at]) || text[at] == '_') ++at;
      continue;
    }
    const std::size_t length = match(std::string_view(text).substr(at));
    if (length == 0 || is_word_character(text[at + length])) continue;
    text.replace(at, length, with);
    at += with.size() - 1;
  }
}

void replace_names(std::string& text, const std::vector<std::string>& names, std::string_view with) {
  for (const std::string& name : names) {
    if (name.size() < 2 || !contains(text, name)) continue;
    if (with == "<" + name + ">") continue;  // an account called "user" gives nothing away
    replace_words(
        text, [&](std::string_view rest) { return rest.starts_with(name) ? name.size() : 0; }, with);
  }
}

// In a mask, 'x' is any hexadecimal digit.
Matcher masked(std::string_view mask) {
  return [mask](std::string_view rest) {
    const auto fits = [](unsigned char wanted, unsigned char c) {
      return wanted == 'x' ? std::isxdigit(c) != 0 : wanted == c;
    };
    return std::ranges::equal(mask, rest.substr(0, mask.size()), fits) ? mask.size() : 0;
  };
}

std::size_t ip_address(std::string_view rest) {
  const std::string_view four = trim(rest.substr(0, rest.find_first_not_of("0123456789.")), ".");
  if (rest.starts_with(four) && std::ranges::count(four, '.') == 3) return four.size();
  const std::string_view six = rest.substr(0, rest.find_first_not_of("0123456789abcdefABCDEF:"));
  // Five colons also take in a hardware address.
  const bool abridged = contains(six, "::") && six.find_first_of(kDigits) != six.npos;
  return abridged || std::ranges::count(six, ':') >= 5 ? six.size() : 0;
}

constexpr std::string_view kAround = " \t\r\n\"'`()<>[]=:,;";

// Returns the first word. A space in a path is part of a folder's name if a slash follows it before any dot.
std::string first_word(std::string_view text) {
  std::size_t end = std::min(text.find_first_of(kAround), text.size());
  while ((text.starts_with('/') || text.starts_with("~/")) && text.substr(end).starts_with(' ')) {
    const std::size_t start = text.rfind('/', end) + 1;
    const std::size_t next = text.find('/', end);
    if (next == text.npos || text[next - 1] == ' ') break;
    const std::string_view folder = text.substr(start, next - start);
    if (contains(folder, ".") || folder.find_first_of(kAround.substr(1)) != folder.npos) break;
    end = std::min(text.find_first_of(kAround, next), text.size());
  }
  return std::string(text.substr(0, end));
}

// A path outside the system's folders may name a person or a project, so only its last part stays.
void shorten_paths(std::string& text) {
  constexpr std::string_view kSystem[] = {"/dev/", "/etc/", "/lib/", "/usr/lib", "/system/", "/vendor/"};
  for (std::size_t at = 0; (at = text.find_first_not_of(kAround, at)) != text.npos;) {
    const std::string word = first_word(std::string_view(text).substr(at));
    const bool is_path = word.starts_with("~/") || (word.starts_with('/') && word.rfind('/') != 0);
    const bool stays =
        !is_path || std::ranges::any_of(kSystem, [&](auto folder) { return word.starts_with(folder); });
    const std::string kept = stays ? word : file_name(word);
    text.replace(at, word.size(), kept);
    at += kept.size();
  }
}

void scrub_text(std::string& text, const Secrets& secrets) {
  replace_names(text, secrets.folders, "~");
  shorten_paths(text);
  replace_names(text, secrets.hosts, "<host>");
  replace_names(text, secrets.users, "<user>");
  replace_words(text, masked("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"), "<uuid>");
}

// Addresses and bare UUIDs are removed only from details, because drivers' version strings can look like
// them.
void scrub_detail(std::string& detail, const Secrets& secrets) {
  constexpr std::size_t kLongestDetail = 2000;
  scrub_text(detail, secrets);
  replace_words(detail, masked("xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"), "<uuid>");
  replace_words(detail, ip_address, "<address>");
  detail.resize(std::min(detail.size(), kLongestDetail));
}

// On a host called "debian", replacing that word in the version "3.1+debian" would spoil it and reveal the
// name.
Secrets without_trade_names(Secrets secrets) {
  const std::vector<std::string_view> names = split(
      "debian ubuntu fedora android linux nvidia amd intel arm mali qcom mesa pocl llvm tegra orin xavier "
      "gpu cpu opencl cuda dev test",
      " ");
  for (std::vector<std::string>* list : {&secrets.hosts, &secrets.users}) {
    std::erase_if(*list, [&](const std::string& name) {
      return std::ranges::any_of(names, std::bind_front(equal_ignoring_case, name));
    });
  }
  return secrets;
}

void for_each_text(Device& device, const std::function<void(std::string&, std::size_t limit)>& visit) {
  const auto visit_list = [&](std::vector<std::string>& list) {
    list.resize(std::min(list.size(), kMaxItems));
    for (std::string& item : list) visit(item, kMaxNameLength);
  };
  for (std::string* name : {&device.name, &device.vendor, &device.driver, &device.version, &device.library}) {
    visit(*name, kMaxNameLength);
  }
  if (device.extensions) visit_list(*device.extensions);
  for (auto& [name, property] : device.properties) {
    if (auto* text = std::get_if<std::string>(&property)) visit(*text, kMaxTextLength);
    if (auto* list = std::get_if<std::vector<std::string>>(&property)) visit_list(*list);
  }
}

}  // namespace

Secrets own_secrets() {
  Secrets secrets{
      {environment("HOME")}, {}, {environment("USER"), environment("LOGNAME"), environment("SUDO_USER")}};
  if (const passwd* account = getpwuid(getuid())) {
    secrets.folders.emplace_back(account->pw_dir);
    secrets.users.emplace_back(account->pw_name);
  }
  if (utsname system{}; uname(&system) == 0) {
    const std::string name = system.nodename;
    secrets.hosts = {name, name.substr(0, name.find('.'))};
  }
  return secrets;
}

void scrub(Report& report, const Secrets& secrets) {
  const Secrets personal = without_trade_names(secrets);
  scrub_text(report.host.marketing_name, personal);
  report.host.marketing_name.resize(std::min(report.host.marketing_name.size(), kMaxNameLength));
  for (Runtime& runtime : report.runtimes) scrub_detail(runtime.detail, secrets);
  for (Device& device : report.devices) {
    for_each_text(device, [&](std::string& text, std::size_t) { scrub_text(text, personal); });
    fit_to_report(device);
    for (Result& result : device.results) scrub_detail(result.detail, secrets);
  }
}

void fit_to_report(Device& device) {
  for_each_text(device,
                [](std::string& text, std::size_t limit) { text.resize(std::min(text.size(), limit)); });
  for (std::string* name : {&device.name, &device.vendor, &device.driver}) *name = std::string(trim(*name));
}

}  // namespace gpucensus
