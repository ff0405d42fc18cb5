// Reads a test's files, and checks that their sizes agree with each other and with the test.
#include "probe/suite/loaded_test.hpp"

#include <fmt/format.h>

#include "probe/suite/folder.hpp"
#include "probe/suite/includes.hpp"
#include "probe/suite/npy.hpp"

namespace gpucensus {
namespace {

class ArgumentLoader {
 public:
  ArgumentLoader(const Suite& suite, LoadedTest& loaded, std::size_t index)
      : folder_(suite.folder), loaded_(loaded), index_(index) {}

  LoadedMemory load(const MemoryArgument& argument, TestMode mode) const {
    LoadedMemory memory;
    if (!argument.in.empty()) memory.in = read_array("in", argument.in);
    if (!argument.out.empty()) memory.expected = read_expected(argument, mode);
    settle_size(argument, memory);
    settle_elements(argument, memory);
    if (!argument.ignore.empty()) memory.ignored = read_mask(argument.ignore, memory);
    if (mode == TestMode::record) memory.expected.reset();
    return memory;
  }

  void check_window(const std::optional<BufferWindow>& window, std::size_t size_bytes) const {
    if (window && window->offset + window->size > size_bytes)
      fail("window", fmt::format("it ends beyond the buffer's {} bytes", size_bytes));
  }

 private:
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    throw InvalidSuite(loaded_.test, fmt::format("args[{}].{}: {}", index_, key, cause));
  }

  Array read_array(std::string_view key, const std::string& file) const {
    constexpr std::size_t kRoomForHeader = 4096;
    std::string subject;
    try {
      std::string bytes = read_within(folder_, file, kMaxTestBytes + kRoomForHeader);
      subject = "'" + file + "': ";
      Array array = decode_npy(std::move(bytes));
      if (array.bytes.empty()) throw std::runtime_error("it has no elements");
      loaded_.files.insert(std::filesystem::path(file).lexically_normal());
      return array;
    } catch (const std::runtime_error& error) {
      fail(key, subject + error.what());
    }
  }

  std::optional<Array> read_expected(const MemoryArgument& argument, TestMode mode) const {
    bool exists = false;
    try {
      exists = std::filesystem::exists(path_within(folder_, argument.out));
    } catch (const std::runtime_error& error) {
      fail("out", error.what());
    }
    if (mode == TestMode::record && (!exists || (argument.dtype && argument.shape))) return std::nullopt;
    if (!exists)
      fail("out", fmt::format("there is no file '{}'; `gpucensus suite record` can write it", argument.out));
    return read_array("out", argument.out);
  }

  // Every field that tells a size must tell the same one.
  void settle_size(const MemoryArgument& argument, LoadedMemory& memory) const {
    std::string_view first;
    const auto agree = [&](std::string_view key, std::optional<std::size_t> size_bytes) {
      if (!size_bytes) fail(key, fmt::format("it is larger than {} MiB", kMaxTestBytes >> 20));
      if (first.empty()) {
        first = key;
        memory.size_bytes = *size_bytes;
      } else if (memory.size_bytes != *size_bytes) {
        fail(key, fmt::format("it has {} bytes, and '{}' has {}", *size_bytes, first, memory.size_bytes));
      }
    };
    const std::optional<Array>& file = memory.expected ? memory.expected : memory.in;
    if (memory.in) agree("in", memory.in->bytes.size());
    if (memory.expected) agree("out", memory.expected->bytes.size());
    if (argument.image)
      agree("image", size_within(argument.image->size, argument.image->texel_bytes(), kMaxTestBytes));
    if (!file && (!argument.dtype || (!argument.shape && !argument.image)))
      fail("out", fmt::format("to record '{}', give its 'dtype' and 'shape'", argument.out));
    memory.type = argument.dtype ? *argument.dtype : file->type;
    if (argument.shape)
      agree("shape", size_within(*argument.shape, element_info(memory.type).size_bytes, kMaxTestBytes));
  }

  void settle_elements(const MemoryArgument& argument, LoadedMemory& memory) const {
    const std::size_t element_bytes = element_info(memory.type).size_bytes;
    if (memory.size_bytes % element_bytes != 0)
      fail("dtype", fmt::format("{} bytes are no whole number of such elements", memory.size_bytes));
    const std::optional<Array>& file = memory.expected ? memory.expected : memory.in;
    const std::size_t count = memory.size_bytes / element_bytes;
    memory.shape = argument.shape.value_or(file && file->count() == count ? file->shape : Shape{count});
    if (memory.expected) memory.expected = {memory.type, memory.shape, std::move(memory.expected->bytes)};
  }

  std::string read_mask(const std::string& file, const LoadedMemory& memory) const {
    Array mask = read_array("ignore", file);
    const std::size_t count = memory.size_bytes / element_info(memory.type).size_bytes;
    const bool has_first_axes = std::ranges::mismatch(mask.shape, memory.shape).in1 == mask.shape.end();
    if (mask.type != ElementType::uint8 || (mask.count() != count && !has_first_axes))
      fail("ignore", fmt::format("it must hold a bool or a uint8 for each of the {} elements", count));
    return std::move(mask.bytes);
  }

  const std::filesystem::path& folder_;
  LoadedTest& loaded_;
  std::size_t index_;
};

}  // namespace

LoadedTest load_test(const Suite& suite, const SuiteTest& test, TestMode mode) {
  LoadedTest loaded{test};
  loaded.source = assemble_user_source(suite.folder, test, loaded.files);
  std::size_t total_bytes = 0;
  for (std::size_t i = 0; i < test.args.size(); ++i) {
    const auto* argument = std::get_if<MemoryArgument>(&test.args[i]);
    if (argument == nullptr) continue;
    const ArgumentLoader loader(suite, loaded, i);
    const LoadedMemory& memory = loaded.memory[i] = loader.load(*argument, mode);
    loader.check_window(argument->window, memory.size_bytes);
    total_bytes += memory.size_bytes;
    if (total_bytes > kMaxTestBytes)
      throw InvalidSuite(test,
                         fmt::format("args: together they are larger than {} MiB", kMaxTestBytes >> 20));
  }
  for (std::size_t i = 0; i < test.args.size(); ++i) {
    if (const auto* alias = std::get_if<AliasArgument>(&test.args[i]))
      ArgumentLoader(suite, loaded, i)
          .check_window(alias->window, loaded.memory.at(alias->same_as).size_bytes);
  }
  return loaded;
}

}  // namespace gpucensus
