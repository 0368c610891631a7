// The ledgers of all JVMs during a pass.
#pragma once

#include <map>

#include "views/diagnosis/ledger/books.h"

namespace jfr {

// As a consumer it sees which threads there are, and when they start and end.
class Bookkeeper : public Consumer {
 public:
  void add(const ChunkRows& chunk);
  Ledger close(const Books::Closing& closing);

  std::unique_ptr<PartReader> begin_part(const Chunk& chunk, Bindings& bindings) const override;
  void merge(PartReader& part) override;

 private:
  WorkFinder work_;
  std::map<size_t, Books> books_;
};

}  // namespace jfr
