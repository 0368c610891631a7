#include "libformat/model/authored_names.h"

#include <re2/re2.h>

#include <algorithm>
#include <span>
#include <utility>

#include "libformat/base/text/ascii.h"

namespace jfr::model {
namespace {

using NameEscape = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr NameEscape kScalaEscapes[] = {
    {"$amp", "&"}, {"$at", "@"}, {"$bang", "!"}, {"$bar", "|"}, {"$bslash", "\\"}, {"$colon", ":"}, {"$div", "/"},
    {"$eq", "="}, {"$greater", ">"}, {"$hash", "#"}, {"$less", "<"}, {"$minus", "-"}, {"$percent", "%"},
    {"$plus", "+"}, {"$qmark", "?"}, {"$tilde", "~"}, {"$times", "*"}, {"$up", "^"}};
constexpr NameEscape kClojureEscapes[] = {
    {"_AMPERSAND_", "&"}, {"_BANG_", "!"}, {"_BAR_", "|"}, {"_CARET_", "^"}, {"_COLON_", ":"}, {"_EQ_", "="},
    {"_GT_", ">"}, {"_LT_", "<"}, {"_PERCENT_", "%"}, {"_PLUS_", "+"}, {"_QMARK_", "?"}, {"_SHARP_", "#"},
    {"_SINGLEQUOTE_", "'"}, {"_SLASH_", "/"}, {"_STAR_", "*"}, {"_", "-"}};
constexpr NameEscape kRubyEscapes[] = {
    {"\\=", ""}, {"\\|", "/"}, {"\\,", "."}, {"\\?", ";"}, {"\\%", "$"}, {"\\^", "<"}, {"\\_", ">"}, {"\\{", "["},
    {"\\}", "]"}, {"\\!", ":"}, {"\\-", "\\"}};
constexpr NameEscape kNestedNumbers[] = {{"$lambda$", "-"}, {"$lambda-", "-"}, {"#$", "#"}, {"$", "-"}};
// clang-format on

std::string unescape_name(std::string_view text, std::span<const NameEscape> escapes) {
  std::string plain;
  while (!text.empty()) {
    const auto escape =
        std::ranges::find_if(escapes, [&](auto& known) { return text.starts_with(known.first); });
    plain += escape == escapes.end() ? text.substr(0, 1) : escape->second;
    text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
  }
  return plain;
}

std::string decode_scala(const std::string& text) { return unescape_name(text, kScalaEscapes); }
std::string decode_ruby(const std::string& text) { return unescape_name(text, kRubyEscapes); }
std::string decode_nesting(const std::string& text) { return unescape_name(text, kNestedNumbers); }

// Clojure's compiler appends a number to every nested function, and to some top-level ones.
std::string decode_clojure(const std::string& munged) {
  static const re2::LazyRE2 inner{R"(\$([^.$]+?)(?:__\d+|__auto__)*__(\d+)\b)"};
  static const re2::LazyRE2 nameless{R"(/fn__(\d+))"};
  static const re2::LazyRE2 numbered{R"((?:__\d+|__auto__)+(\{|\.|$))"};
  std::string text = munged;
  RE2::GlobalReplace(&text, *inner, R"({\1#\2})");
  RE2::Replace(&text, *nameless, R"(/{fn#\1})");
  RE2::Replace(&text, *numbered, R"(\1)");
  return unescape_name(text, kClojureEscapes);
}

// One way in which a compiler spells a name.
struct NameSpelling {
  std::string_view mark;  // A substring of every match, so that most names skip the pattern.
  re2::LazyRE2 pattern;
  const char* rewrite;                                  // Replaces the match.
  std::string (*decode)(const std::string&) = nullptr;  // Is applied to that replacement.
};

// Every row that matches is applied, from the top, to "package.Class.method" or "package.Class".
// clang-format off
const NameSpelling kNameSpellings[] = {
  // Clojure makes a class of each function. Unlike a class, its namespace starts in lower case.
  {"nvoke", {R"(^((?:[^.$]+\.)*[a-z][^.$]*)\$([^.$][^.]*)\.(?:invoke|invokeStatic|invokePrim|doInvoke)$)"},
   R"(\1/\2)", decode_clojure},
  {"$reify__", {R"(^([^$]+)\$([^.]+\$reify__\d+\.[^.]+)$)"}, R"(\1/\2)", decode_clojure},
  // JRuby makes a class of each file.
  {".RUBY$method$", {R"(\.RUBY\$method\$(.+)\$\d+$)"}, R"(#\1)", decode_ruby},
  {".RUBY$block$", {R"(\.RUBY\$block\$(.+)\$(\d+)$)"}, R"(#\1{block#\2})", decode_ruby},
  {".RUBY$", {R"(\.RUBY\$(class|module)\$(.+)\$\d+$)"}, R"(#<\1:\2>)", decode_ruby},
  {".RUBY$script", {R"(\.RUBY\$script$)"}, "#<main>"},
  {":", {R"(\.(?:invoke[A-Z][A-Za-z]*|ivar[GS]et)\d+:([^.]+)$)"}, R"({call:\1})", decode_ruby},
  {"$INVOKER$", {R"(\$INVOKER\$[is](?:\$\d+\$\d+)?\$(\w+)\.call$)"}, R"(.\1{invoker})"},
  // Java's lambdas, and the classes that the JVM makes for those of any language.
  {".lambda$", {R"(\.lambda\$([^.$]+)(?:\$[0-9a-f]+)?\$(\d+)$)"}, R"(.\1{lambda#\2})"},
  {"$$Lambda", {R"(\$?\$\$Lambda(\.|$))"}, R"({lambda}\1)"},
  // Proxies of the JDK, and of Spring, Guice, Hibernate, Byte Buddy and Quarkus.
  {"$Proxy", {R"(^(?:.*\.)?\$Proxy\d+(\.|$))"}, R"({proxy}\1)"},
  {"$", {R"((?:\$\$(?:EnhancerBy|FastClassBy|SpringCGLIB)|\$HibernateProxy|\$ByteBuddy)[^.]*(\.|$))"}, R"({proxy}\1)"},
  {"_ClientProxy", {R"(_ClientProxy(\.|$))"}, R"({proxy}\1)"},
  // Kotlin's coroutines, lambdas and bridges, and the suffix of what is internal to a module.
  {"$$inlined$", {R"(\$([a-z]\w*)[^.]*?\$\$inlined\$(\w+)[^.]*?((?:\$\d+)+)\.)"}, R"(.\1{\2#\3}.)", decode_nesting},
  {"$", {R"(\$([a-z]\w*)\$((?:\w+\$)*\d+)\.(?:invokeSuspend|create)$)"}, R"(.\1{coroutine#\2})", decode_nesting},
  {".invoke", {R"(\$([a-z]\w*)\$((?:\w+\$)*\d+)\.invoke$)"}, R"(.\1{lambda#\2})", decode_nesting},
  {"$lambda", {R"(\$lambda[$-](\d+(?:\$lambda[$-]\d+)*)$)"}, R"({lambda#\1})", decode_nesting},
  {"$", {R"(\$(?:default|suspendImpl)$)"}, ""},
  {"_", {R"(([A-Z][^.]*\.[a-z]\w*)\$[a-z]+_\w+$)"}, R"(\1)"},
  {".access$", {R"(\.access\$([a-z]\w*)$)"}, R"(.\1)"},
  {"$DefaultImpls.", {R"(\$DefaultImpls\.)"}, "."},
  {"Kt__", {R"(Kt__\w+Kt([.$]))"}, R"(Kt\1)"},
  // Scala's lambdas, as versions 2.11, 2.12 and 3 write them.
  {"$$anonfun$", {R"(\$\$anonfun\$([a-z]\w*)\$(\d+)\.apply(?:OrElse|\$mc\w+\$sp)?$)"}, R"(.\1{lambda#\2})"},
  {".$anonfun$", {R"(\.\$anonfun\$([^.]+)\$(\d+)(?:\$adapted)?$)"}, R"(.\1{lambda#\2})"},
  {"$$anonfun$", {R"((\.[^.A-Z][^.]*?)\$\$anonfun(?:\$adapted)?\$(\d+)$)"}, R"(\1{lambda#\2})"},
  // Scala's private names, special forms, operators, forwarders to traits, and objects.
  {"$$", {R"(\.[a-z]\w*(?:\$\w+)+\$\$([^.]+)$)"}, R"(.\1)"},
  {"$", {R"(\$(?:mc[A-Z]+\$sp|extension|lzycompute(?:\$\d+)?)\$?$)"}, ""},
  {"$", {R"([._](?:\$(?:amp|at|bang|bar|bslash|colon|div|eq|greater|hash|less|minus|percent|plus|qmark|tilde|times|up))+\b)"},
   R"(\0)", decode_scala},
  {"$", {R"((\.[^.$A-Z][^.$]*)\$$)"}, R"(\1)"},
  {"$.", {R"(([^.$])\$(\.[^.]+)$)"}, R"(\1\2)"},
  // Groovy's closures.
  {"_closure", {R"(\$_(\w+?)_closure(\d+)\.doCall$)"}, R"(.\1{closure#\2})"},
};
// clang-format on

void respell(const NameSpelling& spelling, std::string& name) {
  constexpr int kMostGroups = 4;  // With the whole match.
  re2::StringPiece groups[kMostGroups];
  if (name.find(spelling.mark) == std::string::npos ||
      !spelling.pattern->Match(name, 0, name.size(), RE2::UNANCHORED, groups, kMostGroups))
    return;
  std::string replacement;
  spelling.pattern->Rewrite(&replacement, spelling.rewrite, groups, kMostGroups);
  name.replace(static_cast<size_t>(groups[0].data() - name.data()), groups[0].size(),
               spelling.decode != nullptr ? spelling.decode(replacement) : replacement);
}

}  // namespace

std::string authored_name(std::string_view name) {
  if (std::ranges::none_of(name, [](char c) { return c == '$' || c == '_' || c == ':'; }))
    return std::string(name);
  size_t end = name.find_last_not_of("0123456789");
  if (name[end] != ':' || end + 1 == name.size()) end = name.size();
  if (name.substr(0, end).ends_with(')')) end = std::min(end, name.rfind('('));
  std::string authored(name.substr(0, end));
  for (const NameSpelling& spelling : kNameSpellings) respell(spelling, authored);
  return authored.append(name.substr(end));
}

bool is_call_stub(std::string_view method) {
  const size_t colon = method.find(':');
  return colon != std::string_view::npos && colon > 0 && method.find(' ') == std::string_view::npos &&
         std::ranges::all_of(method.substr(0, colon), is_alnum_char);
}

}  // namespace jfr::model
