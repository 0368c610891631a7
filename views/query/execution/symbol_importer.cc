#include "views/query/execution/symbol_importer.h"

#include <utility>

namespace jfr {

void SymbolImporter::begin_part(size_t run) {
  imported_by_address_ = KeyMap(imported_.size());
  imported_.clear();
  if (std::exchange(run_, run) == run) return;
  namesakes_by_first_ = KeyMap();
  namesakes_.clear();
}

Scalar SymbolImporter::import_symbol(Scalar foreign) {
  const uint32_t known = imported_by_address_.find(foreign.hash_input());
  if (known != KeyMap::kAbsent) return imported_[known];
  Symbol symbol = foreign.symbol();
  std::vector<Scalar> members;
  members.reserve(symbol.members.size());
  for (const Scalar member : symbol.members) members.push_back((*this)(member));
  symbol.members = members;
  const bool has_id = symbol.kind >= ScalarKind::kThread && symbol.kind <= ScalarKind::kMethod;
  imported_by_address_.insert(foreign.hash_input(), static_cast<uint32_t>(imported_.size()));
  return imported_.emplace_back(has_id ? import_with_rank(symbol) : symbols_->intern(symbol));
}

Scalar SymbolImporter::import_with_rank(Symbol symbol) {
  const uint64_t id = std::exchange(symbol.id, 0);
  const Scalar first = symbols_->intern(symbol);
  const uint32_t place =
      namesakes_by_first_.insert(first.hash_input(), static_cast<uint32_t>(namesakes_.size()));
  if (place == namesakes_.size()) namesakes_.push_back({id, nullptr});
  Namesakes& namesakes = namesakes_[place];
  if (id == namesakes.first_id) return first;
  if (namesakes.later_ranks == nullptr) namesakes.later_ranks = std::make_unique<KeyMap>();
  symbol.id = namesakes.later_ranks->insert(id, static_cast<uint32_t>(namesakes.later_ranks->size() + 1));
  return symbols_->intern(symbol);
}

}  // namespace jfr
