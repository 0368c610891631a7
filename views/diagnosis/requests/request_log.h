// The requests of a pass, each joined with the samples and waits of its thread. Its memory is bounded.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "views/diagnosis/requests/busy_stretches.h"
#include "views/diagnosis/requests/request_reader.h"

namespace jfr::diagnosis {

class RequestLog : public analysis::Consumer {
 public:
  explicit RequestLog(RequestOptions options) : options_(std::move(options)) {}

  // Takes the samples and waits of each chunk, after merge() has had its events.
  void add(const analysis::ChunkRows& chunk);
  // Joins the samples so far with their requests. Call it after the pass, or during it before reading the
  // requests of a JVM that has no more chunks.
  void settle();
  // For such JVMs, after settle(). Their requests stay.
  void forget_threads(const std::set<size_t>& jvms);

  // Sorted by thread and time, without nested requests. They are busy stretches if no event is a request.
  const std::vector<TimedRequest>& requests() const { return requests_; }
  std::span<const TimedRequest> of_jvm(size_t jvm) const {
    const auto jvm_of = [](const TimedRequest& request) { return request.thread.jvm; };
    return {std::ranges::lower_bound(requests_, jvm, {}, jvm_of),
            std::ranges::upper_bound(requests_, jvm, {}, jvm_of)};
  }
  const std::deque<RequestType>& types() const { return types_; }
  const RequestOptions& options() const { return options_; }
  const std::set<std::string>& field_names() const { return field_names_; }

  std::unique_ptr<analysis::PartReader> begin_part(const reader::Chunk& chunk,
                                                   analysis::Bindings& bindings) const override;
  void end_chunk(const reader::Chunk& chunk, analysis::PartReaders& parts) const override;
  void merge(analysis::PartReader& part) override;

 private:
  // A sample or a wait whose request may not have ended yet.
  struct Pending {
    RequestThread thread;
    int64_t time;
    SpentTime spent;
  };

  // Keeps those on the current grid.
  void thin_out(std::vector<TimedRequest>& requests) const;
  int64_t id_of(RequestField& field, std::string text) const;
  void sort_requests();
  void drop_nested();
  void join_pending();
  void fit_budget();

  RequestOptions options_;
  RequestGrid grid_;
  std::deque<RequestType> types_;
  std::map<std::string, uint32_t> type_ids_;
  std::set<std::string> field_names_;
  std::vector<TimedRequest> requests_;
  std::deque<Pending> pending_;
  std::vector<std::pair<size_t, Period>> pauses_;  // With their JVM.
  std::map<size_t, StretchFinder> stretch_finders_;
};

}  // namespace jfr::diagnosis
