// The files of one load or SOURCE, and the columns that they have together. Making one reads only the starts of the
// files, so the columns of untyped ones are a guess until survey_all(). Copies share their pipes.
#pragma once

#include <memory>
#include <vector>

#include "formats/typing/plan.h"
#include "read/file_choice.h"

namespace footfall {

class FileSet {
 public:
  FileSet(const Names& arguments, ReadOptions read_options, Job& job);

  // Whether survey_all() may change the columns.
  bool is_guess() const;
  // Whether it may add some, beyond those of rows that are wider than their header.
  bool may_lack_columns() const;
  // Of a pipe, only what a Spool keeps. Does nothing unless is_guess().
  void survey_all(Job& job);

  ReadOptions options;
  std::vector<InputFile> files;
  // Among files of one record each, an empty one is a record that is lost.
  Names lost_records;
  // Of the untyped files. Null if there are none.
  std::shared_ptr<const Plan> plan;
  // What it was made from.
  std::shared_ptr<const Survey> survey;
  PlanTerms terms;
  Schema schema;
  Roles roles;

 private:
  // Returns the number of records.
  size_t settle(bool from_all, Job& job);

  bool surveyed_all_ = false;
};

}  // namespace footfall
