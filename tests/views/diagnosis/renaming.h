#pragma once

#include <set>
#include <string>
#include <string_view>

namespace jfr {
inline namespace test {

// Turns the names that an application chose into gibberish: its packages, classes and methods, and all
// threads but the JDK's. A word that the JDK or a well-known library also has stays, as an overriding method
// must.
class Renaming {
 public:
  explicit Renaming(std::string recording);

  std::string renamed_recording() const;
  // Of any text that names code.
  std::string renamed_code(std::string_view text) const;

 private:
  std::string renamed_dump(std::string_view dump) const;

  std::string recording_;
  std::set<std::string, std::less<>> own_words_;
};

}  // namespace test
}  // namespace jfr
