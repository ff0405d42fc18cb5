// A kernel begins with `.entry SYMBOL(.param .u64 a, .param .align 8 .b8 b[16])`.
#include "probe/backends/cuda/ptx.hpp"

#include <cxxabi.h>

#include <cstdlib>

#include "schema/text.hpp"

namespace gpucensus::cuda {
namespace {

bool has_cpp_name(const std::string& symbol, const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string_view signature = plain ? plain.get() : "";
  return signature.starts_with(name + '(') || signature.starts_with("void " + name + '(');
}

Parameter read_ptx_parameter(std::string_view declaration) {
  Parameter parameter{Parameter::Kind::value};
  for (const std::string_view word : split(declaration, kSpaces)) {
    const auto bits = word.size() > 2 && word[0] == '.' ? parse_integer(word.substr(2)) : std::nullopt;
    if (!bits) continue;
    parameter.size_bytes = static_cast<std::size_t>(*bits / 8);
    if (word == ".f32") parameter.type = "float";
    if (word == ".f64") parameter.type = "double";
    if (word == ".u32" || word == ".s32") parameter.type = "int";
    // A pointer is declared as a 64-bit integer.
    if (word == ".u64" || word == ".b64") parameter.kind = Parameter::Kind::unknown;
  }
  if (const std::size_t open = declaration.find('['); open != declaration.npos) {
    parameter.size_bytes *=
        static_cast<std::size_t>(parse_integer(trim(declaration.substr(open), "[]")).value_or(0));
  }
  return parameter;
}

}  // namespace

std::optional<PtxKernel> find_ptx_kernel(std::string_view ptx, const std::string& name) {
  constexpr std::string_view kEntry = ".entry ";
  std::optional<PtxKernel> found;
  for (std::size_t at = 0; (at = ptx.find(kEntry)) != ptx.npos;) {
    ptx.remove_prefix(at + kEntry.size());
    const std::size_t open = std::min(ptx.find('('), ptx.size() - 1);
    const std::string symbol(trim(ptx.substr(0, open)));
    if (symbol != name && !has_cpp_name(symbol, name)) continue;
    if (found) throw UserMistake("kernel: several have this name; give a symbol, such as " + symbol);
    found = {symbol};
    for (const std::string_view declaration : split(ptx.substr(open + 1, ptx.find(')') - open - 1), ","))
      found->parameters.push_back(read_ptx_parameter(declaration));
  }
  return found;
}

}  // namespace gpucensus::cuda
