// Shares one ssh connection among the steps, so that a password is asked for once.
#include "probe/remote/ssh.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "probe/files/files.hpp"
#include "probe/host/shell.hpp"
#include "probe/remote/builds.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// A login script may print too, so our commands print this mark before their answer.
constexpr std::string_view kAnswerMark = "gpucensus-answer";

std::string_view marked_answer(std::string_view output) {
  const std::size_t at = output.rfind(kAnswerMark);
  if (at == output.npos) throw std::runtime_error("its login gives no POSIX shell");
  output.remove_prefix(at + kAnswerMark.size());
  return trim(output.substr(0, output.find('\n')));
}

class SshLink : public Link {
 public:
  SshLink(std::string host, const std::vector<std::string>& options) : host_(std::move(host)) {
    const std::string sockets = sockets_.path();
    // ssh uses the first value given for a setting. A socket's path must be short, and ssh adds 17
    // characters.
    constexpr std::size_t kLongestFolder = 80;
    if (sockets.size() <= kLongestFolder) add_option("ControlPath=\"" + sockets + "/ssh\"");
    for (const std::string& option : options) add_option(option);
    for (const char* option :
         {"ControlMaster=auto", "ControlPersist=20", "ConnectTimeout=15", "ServerAliveInterval=10"}) {
      add_option(option);
    }
  }

  ~SshLink() override {  // NOLINT(bugprone-exception-escape): only if no process can be started
    if (!std::filesystem::is_empty(sockets_.path())) run_program({with({"-O", "exit", "--", host_})});
  }

  std::string name() const override { return host_; }

  std::string target() override {
    const std::string output =
        require({shell(fmt::format("echo {} $(uname -sm) $(getconf LONG_BIT || echo 0) "
                                   "$(/system/bin/getprop ro.product.cpu.abi)",
                                   kAnswerMark))},
                "log in");
    const std::vector<std::string_view> words = split(marked_answer(output), " ");
    if (words.size() < 3 || words[0] != "Linux") {
      throw std::runtime_error(
          fmt::format("the probe runs on Linux and Android, and this is {}", marked_answer(output)));
    }
    return words.size() > 3 ? fmt::format("android-{}", words[3]) : linux_target(words[1], words[2] == "32");
  }

  // The temporary folder may be read-only, or mounted noexec.
  std::string install(const std::string& program, const std::string& folder_name) override {
    const std::string script = fmt::format(
        R"(for base in "${{TMPDIR:-/tmp}}" "$HOME"; do folder=$base/{}; copy=$folder/gpucensus; )"
        R"(mkdir -m 700 "$folder" || continue; touch "$copy" && chmod 700 "$copy"; )"
        R"(if test -x "$copy"; then cat >"$copy" && test $(wc -c <"$copy") = {} && echo {} "$folder" && exit; )"
        R"(rm -rf "$folder"; exit 1; fi; rm -rf "$folder"; done; echo no folder there may hold a program >&2; exit 1)",
        folder_name, std::filesystem::file_size(program), kAnswerMark);
    return std::string(marked_answer(require({shell(script), program, true}, "copy the probe")));
  }

  void upload(const std::string& file, const std::string& path) override {
    require({shell("cat >" + shell_word(path)), file, true}, "copy the suite");
  }

  std::vector<std::string> shell(const std::string& script) const override {
    return with({"-T", "--", host_, "sh -c " + shell_word(script)});
  }

  std::string fault(const Finished& finished) const override {
    constexpr int kSshFailed = 255;
    if (finished.code == Finished::kNotFound && finished.messages.empty()) {
      return "ssh is not on the PATH. Install it: sudo apt install openssh-client";
    }
    return finished.code == kSshFailed ? "the connection failed (" + error_text(finished) + ')' : "";
  }

 private:
  void add_option(const std::string& option) { command_.insert(command_.end(), {"-o", option}); }

  std::vector<std::string> with(std::vector<std::string> words) const {
    words.insert(words.begin(), command_.begin(), command_.end());
    return words;
  }

  std::string host_;
  TemporaryFolder sockets_;
  std::vector<std::string> command_{"ssh"};
};

}  // namespace

std::unique_ptr<Link> ssh_link(const std::string& host, const std::vector<std::string>& options) {
  return std::make_unique<SshLink>(host, options);
}

}  // namespace gpucensus
