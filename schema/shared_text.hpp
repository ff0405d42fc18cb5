// Text that never changes, so that its copies can share one string.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace gpucensus {

class SharedText {
 public:
  SharedText() = default;
  explicit SharedText(std::string_view text)
      : text_(text.empty() ? nullptr : std::make_shared<std::string>(text)) {}

  std::string_view view() const { return text_ ? *text_ : std::string_view(); }
  long use_count() const { return text_.use_count(); }

  bool operator==(const SharedText& other) const { return view() == other.view(); }
  auto operator<=>(const SharedText& other) const { return view() <=> other.view(); }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace gpucensus
