#include "libformat/redact/text_redactor.h"

#include <gmock/gmock.h>

#include <random>

namespace jfr {
namespace {

const SecretFinder& built_in_finder() {
  static const SecretFinder finder({}, {});
  return finder;
}

// As if a recording held just these texts. "#" stands for the marker.
std::string redact_among(const SecretFinder& finder, const std::string& text,
                         TextSyntax syntax = TextSyntax::kAny, std::string_view known_key = {},
                         std::string_view known_value = {}) {
  SecretSpellings spellings;
  collect_secrets(finder, text, syntax, {}, spellings);
  collect_secrets(finder, known_value, TextSyntax::kAny, known_key, spellings);
  const RedactedText result = TextRedactor(finder, std::move(spellings)).redact(text, syntax);
  std::string shown = result.reasons.empty() ? text : result.text;
  EXPECT_THAT(TextRedactor(finder, {}).redact(shown, syntax).reasons, testing::IsEmpty()) << shown;
  for (size_t at = 0; (at = shown.find(kRedacted)) != std::string::npos;)
    shown.replace(at, kRedacted.size(), "#");
  return shown;
}

TEST(TextRedactor, KnowsSecretKeysInAnyCase) {
  for (const char* key :
       {"X_AUTH", "my.Api-Key", "clientSecret", "Credentials", "sasl.jaas.config", "passphrase", "PASSWD",
        "keyStorePassword", "private_key", "MYSQL_PWD", "a.secret.b", "TOKEN", "DB_PASS"}) {
    EXPECT_TRUE(built_in_finder().is_secret_key(key)) << key;
  }
  for (const char* key : {"", "key", "bypass", "DB_PASS_COUNT", "http.auth.digest.disabledAlgorithms"}) {
    EXPECT_FALSE(built_in_finder().is_secret_key(key)) << key;
  }
}

TEST(TextRedactor, ReplacesTheValuesOfSecretKeys) {
  const std::pair<const char*, const char*> cases[] = {
      {"java -Ddb.password=a,b&c) -Dx=1 Main", "java -Ddb.password=# -Dx=1 Main"},
      {"run --token=abc --user me", "run --token=# --user me"},
      {"run --api-key abc --user me", "run --api-key # --user me"},
      {"run --password -abc next", "run --password # next"},
      {"run --no-auth --verbose", "run --no-auth --verbose"},
      {"[run, --password, abc, x]", "[run, --password, #, x]"},
      {"sh -c '--password=a b' x", "sh -c '--password=#' x"},
      {"-javaagent:a.jar=port=1,token=a,b,host=h", "-javaagent:a.jar=port=1,token=#,host=h"},
      {"https://h/p?user=me&access_token=abc&x=1", "https://h/p?user=me&access_token=#&x=1"},
      {"https://h/?next=%2F%3Ftoken%3Dabc%26x%3D1", "https://h/?next=%2F%3Ftoken%3D#%26x%3D1"},
      {"jdbc:sqlserver://h;password=abc;user=me", "jdbc:sqlserver://h;password=#;user=me"},
      {"failed (password=abc).", "failed (password=#)."},
      {"Config{secret='it's a b', port=1}", "Config{secret='#', port=1}"},
      {R"(password="a \" b" next)", R"(password="#" next)"},
      {"password=\"cut off in the mid", "password=\"#"},
      {"\tssl.key.password = abc\n\tport = 1", "\tssl.key.password = #\n\tport = 1"},
      {R"({"user":"me","password" : "a b","token":17})", R"({"user":"me","password" : "#","token":#})"},
      {R"({"body":"{\"secret\":\"a b\",\"x\":1}"})", R"({"body":"{\"secret\":\"#\",\"x\":1}"})"},
      {R"({"tokens":["a","b"],"auth":{"pwd":"c"}})", R"({"tokens":#,"auth":{"pwd":"#"}})"},
      {R"({"url":"http://h/?token=abc","x":1})", R"({"url":"http://h/?token=#","x":1})"},
      {"<user>me</user><password>a b</password>", "<user>me</user><password>#</password>"},
      {"Authorization: Bearer abc\nHost: h", "Authorization: Bearer #\nHost: h"},
      {"wrong password: abc", "wrong password: #"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(redact_among(built_in_finder(), text), expected);
}

TEST(TextRedactor, TakesSpacesAsPartOfAValueWhereTheFieldAllows) {
  EXPECT_EQ(redact_among(built_in_finder(), "-Dpassword=a \"b\" c -Xmx1g", TextSyntax::kJvmArguments),
            "-Dpassword=# -Xmx1g");
  EXPECT_EQ(redact_among(built_in_finder(), "token=a b,port=1", TextSyntax::kAgentOptions), "token=#,port=1");
}

TEST(TextRedactor, ReplacesCredentialsByShape) {
  // Put together here, so that no scanner takes this file for a leak.
  const std::string tail = "0123456789abcdefghijABCDEFGHIJ012345";
  const std::string pem = std::string("-----BEGIN RSA PRIVATE") + " KEY-----\nMIIE\n";
  const std::pair<std::string, const char*> cases[] = {
      {"at postgres://me:p@ss@db:5432/x", "at postgres://me:#@db:5432/x"},
      {"http://h:80/a,db://me:abc@h", "http://h:80/a,db://me:#@h"},
      {"curl -u a:b h; curl -u c:d h", "curl -u a:# h; curl -u c:# h"},
      {"redis://:a/b@cache", "redis://:#@cache"},
      {"jdbc:oracle:thin:scott/tiger@db", "jdbc:oracle:thin:scott/#@db"},
      {"curl -s -u me:abc https://h", "curl -s -u me:# https://h"},
      {"sent bearer a1b2c3d4e5.", "sent bearer #."},
      {"sent Basic dXNlcjpwYXNz", "sent Basic #"},
      {"got eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln back", "got # back"},
      {"read " + pem + "-----END RSA PRIVATE KEY----- ok", "read # ok"},
      {"read " + pem, "read #"},
      {std::string("id AKIA") + "0123456789ABCDEF.", "id #."},
      {"/tmp/ghp_" + tail + "/x", "/tmp/#/x"},
      {"glpat-" + tail + " AIza" + tail + " xoxb-" + tail + " sk_live_" + tail, "# # # #"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(redact_among(built_in_finder(), text), expected);
}

TEST(TextRedactor, LeavesWhatOnlyLooksAlike) {
  for (const char* text :
       {"a.b.AuthenticationException: bad login", "\tat a.TokenService.auth(TokenService.java:12)",
        "a.Tokens::token", "http://auth:8080/users/me@example.com", "http://[::1]:80/a@b",
        "jdbc:sqlserver://h:1433;user=me@example.com", "Bearer authentication failed", "Basic Settings",
        "WHERE (PASSWORD = ?)", "token=null password= x", "if token == 1",
        "G1SATBBufferEnqueueingThresholdPercent", "List<Token> x", "risk-assessment-worker-pool-1"}) {
    EXPECT_EQ(redact_among(built_in_finder(), text), text);
  }
}

TEST(TextRedactor, ChasesCopiesButNotPlainValues) {
  struct Case {
    const char* key;
    const char* value;
    const char* text;
    const char* expected;
  };
  const Case cases[] = {
      {"password", "hunter2", "xhunter2x and hunter2", "x#x and #"},
      {"password", "p@ss w/rd", "p%40ss+w%2Frd p%40ss%20w%2Frd", "# #"},
      {"password", "a\"b\\cdef", R"(a\"b\\cdef)", "#"},
      {"url", "x://me:p%40ssword1@h", "p@ssword1", "#"},
      {"sasl.jaas.config", "Module required password=\"in ner1\";", "in ner1", "#"},
      {"secret", "line-one-1\nline-two-2", "line-one-1\\nline-two-2", "#\\n#"},
      {"token", "abc1abc1", "abc1abc1abc1", "#"},
      {"token", "/Zm9v+YmFy/QmF6UXV4", "/Zm9v+YmFy/QmF6UXV4", "#"},
      {"password", "postgres", "postgres postgresql org.postgres.Driver", "# postgresql org.postgres.Driver"},
      {"password", "abc12", "abc12", "abc12"},
      {"auth", "disabled", "disabled", "disabled"},
      {"token.ttl", "3600000", "3600000", "3600000"},
      {"auth.mode", "internal", "internal", "internal"},
      {"PWD", "/Users", "/Users/me", "/Users/me"},
      {"SSH_AUTH_SOCK", "/run/agent", "/run/agent", "/run/agent"},
      {"auth.provider", "com.acme.Ldap", "com.acme.Ldap", "com.acme.Ldap"},
  };
  for (const Case& c : cases) {
    EXPECT_EQ(redact_among(built_in_finder(), c.text, TextSyntax::kAny, c.key, c.value), c.expected)
        << c.value;
  }
}

TEST(TextRedactor, FindsTheLongestOfManySecretsWithOnePrefix) {
  SecretSpellings spellings{"key-000", "key-0001x"};
  for (int i = 0; i < 2000; ++i) spellings.insert("key-000" + std::to_string(i) + "z");
  const TextRedactor redactor(built_in_finder(), std::move(spellings));
  EXPECT_EQ(redactor.redact("key-0001x key-0001999z key-0001999y key-00", TextSyntax::kAny).text,
            "[REDACTED] [REDACTED] [REDACTED]1999y key-00");
}

TEST(TextRedactor, TakesTheUsersKeysAndExpressions) {
  const SecretFinder finder({"db.ur?", "*ü"}, {R"(\d{3}-\d\d)", "card (?P<secret>\\d+)", "[A-Z]{4,}"});
  EXPECT_EQ(redact_among(finder, "-Ddb.URL=x adb.url=y 123-45 card 99 LOUD"),
            "-Ddb.URL=# adb.url=y # card # #");
  EXPECT_TRUE(finder.is_secret_key("menÜ"));
}

TEST(TextRedactor, NeverNamesASecretAsAKey) {
  const TextRedactor redactor(built_in_finder(), {"s3cr3t99"});
  EXPECT_THAT(redactor.redact_value("x", "token.s3cr3t99").reasons,
              testing::ElementsAre("token.[REDACTED]=***"));
}

TEST(TextRedactor, FindsNothingInItsOwnResults) {
  const char* const parts[] = {"token",     "=",   " ",       "\"",         "'", "\\",  ":", "--", "-D",
                               "abc123xyz", "[",   "]",       ",",          "&", "://", "@", "<",  ">",
                               "</",        "%3D", "Bearer ", "[REDACTED]", "é", "\n",  "."};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto left = random() % 12; left > 0; --left)
      text += parts[random() % 3 == 0 ? random() % 3 : random() % std::size(parts)];
    SCOPED_TRACE(text);
    redact_among(built_in_finder(), text, static_cast<TextSyntax>(round % 3));
  }
}

}  // namespace
}  // namespace jfr
