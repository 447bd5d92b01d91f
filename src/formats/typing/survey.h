// The columns that some records have, in the order of first sight, and the evidence of each. A survey is for one
// thread; those of several are merged in the order of their rows.
#pragma once

#include <deque>
#include <string>

#include "formats/typing/evidence.h"
#include "rows/interner.h"

namespace footfall {

class Survey : public RecordSink {
 public:
  explicit Survey(Folding folding) : folding_(std::move(folding)) {}

  const Folding& folding() const override { return folding_; }
  bool is_survey() const override { return true; }

  // Of the records that follow, for messages.
  void set_place(std::string file, int64_t lines_before);
  ColumnSink* column(std::string_view name) override { return &column_named(name); }

  // `later` is of later rows. Its line numbers are too low by `lines_before`.
  void merge(const Survey& later, int64_t lines_before);

  size_t columns() const { return columns_.size(); }
  std::string_view name(size_t column) const { return names_[column]; }
  const Evidence& evidence(size_t column) const { return columns_[column].evidence; }

 private:
  struct Column : ColumnSink {
    explicit Column(const Survey& owner) : survey(owner) {}

    void add(Record record, const Value& value) override;
    void add_list(Record record, std::span<const Value> values) override;
    void add_cells(const Cells& cells) override;

    const Survey& survey;
    Evidence evidence;
  };

  Column& column_named(std::string_view name);
  // Of the nested fields that lead to `name`, the one with most keys. Empty if there is none.
  std::string widest_object_of(std::string_view name) const;

  Folding folding_;
  Interner names_;
  std::deque<Column> columns_;
  std::string file_;
  int64_t first_line_ = 1;
};

}  // namespace footfall
