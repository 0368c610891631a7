// The file system as a JVM sees it. We may be root and the JVM hostile, so everything here is done with the
// rights of the JVM's user, and no link leads out of the JVM's root folder.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libformat/base/file.h"
#include "tools/attach/platform.h"

namespace jfr {

class JvmFiles {
 public:
  JvmFiles(UniqueFd root, Credentials user) : root_(std::move(root)), user_(std::move(user)) {}

  const Credentials& user() const { return user_; }

  // A handle on what is at an absolute path. On failure it is empty, and errno tells why.
  UniqueFd find(std::string_view path) const;
  // Opens a regular file directly in a folder for reading. It fails like find().
  UniqueFd open_file(const UniqueFd& folder, const std::string& name) const;
  std::vector<std::string> list(const UniqueFd& folder) const;
  // Nothing unless it is a readable regular file of at most 16 MB.
  std::optional<std::string> read_small_file(std::string_view path) const;

 private:
  UniqueFd root_;
  Credentials user_;
};

// A private folder in the JVM's /tmp for files that pass between it and us, removed with what it holds.
class ExchangeFolder {
 public:
  explicit ExchangeFolder(const JvmFiles& files);
  ExchangeFolder(const ExchangeFolder&) = delete;
  ExchangeFolder& operator=(const ExchangeFolder&) = delete;
  ~ExchangeFolder();

  // What the JVM calls a file in it.
  std::string path_of(std::string_view name) const { return "/tmp/" + name_ + '/' + std::string(name); }
  void write(const std::string& name, std::string_view content) const;
  UniqueFd open(const std::string& name) const { return files_.open_file(folder_, name); }

 private:
  const JvmFiles& files_;
  std::string name_;
  UniqueFd parent_;
  UniqueFd folder_;
};

// Eight hexadecimal digits, for names that must be new.
std::string random_tag();

}  // namespace jfr
