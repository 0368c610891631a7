// glibc's getpwuid() loads the name service modules of the machine it runs on, which a static program cannot
// do safely. This one reads /etc/passwd alone.
#include <pwd.h>

#include <cstdio>

extern "C" passwd* getpwuid(uid_t user) {
  std::FILE* file = std::fopen("/etc/passwd", "re");
  if (file == nullptr) return nullptr;
  passwd* account = ::fgetpwent(file);
  while (account != nullptr && account->pw_uid != user) account = ::fgetpwent(file);
  (void)std::fclose(file);
  return account;
}
