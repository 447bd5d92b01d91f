// Makes one column of a recipe: takes its field or expression, tidies it, converts it and checks its range.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "recipe/conversion.h"
#include "sql/row_expression.h"

namespace footfall {

// Binds SQL to rows of the schema.
using Binder = std::function<std::unique_ptr<RowExpression>(const Schema&, const std::string& sql)>;

// How many values each of a column's rules has touched.
struct ColumnTally {
  enum Rule : uint8_t { kTrimmed, kLookalikes, kCase, kNullWords, kConverted, kUnreadable, kOutOfRange, kRules };

  void add(const ColumnTally& later);

  std::array<uint64_t, kRules> counts{};
  // The first, ready for a message.
  std::array<std::string, kRules> examples;
};

// Its const methods may run on many threads. It gets batches with the fields and the recipe's earlier columns.
class ColumnMaker {
 public:
  // It reads `expression` if that is not null, else the column `field`, which has the type `given`.
  ColumnMaker(ColumnRecipe recipe, std::unique_ptr<RowExpression> expression, std::string field, Type given);

  const ColumnRecipe& recipe() const { return recipe_; }
  Names inputs() const { return expression_ ? expression_->columns() : Names{field_}; }

  bool needs_survey() const { return conversion_ && conversion_->needs_survey(); }
  InOrder survey(const Batch& batch) const;
  // After the survey, if one is needed. Gives the column's type.
  Type settle(const Binder& bind);

  Column make(const Batch& batch, ColumnTally& tally) const;
  // A line for each rule that did something.
  Names report(const ColumnTally& tally) const;

 private:
  Column input(const Batch& batch) const;
  Column tidy(const Column& given, ColumnTally& tally) const;
  Column without_null_words(const Column& given, ColumnTally& tally) const;

  ColumnRecipe recipe_;
  std::unique_ptr<RowExpression> expression_;
  std::string field_;
  Type type_;
  std::unique_ptr<Conversion> conversion_;
  std::unique_ptr<RowExpression> within_range_;
};

}  // namespace footfall
