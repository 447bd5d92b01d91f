#include "read/growing_plan.h"

#include <arrow/type.h>

#include <algorithm>
#include <tuple>

namespace footfall {
namespace {

// Each one ends a part of the table.
constexpr int kMostGrowths = 100;

auto reading_of(const ColumnPlan& column) {
  return std::tuple(column.is_list, column.mark, column.order, column.is_quantity, column.compact);
}

// Whether `later` has more than `earlier`, and reads alike whatever that could read.
bool only_adds(const Plan& earlier, const Plan& later) {
  const auto name_of = [](const ColumnPlan& column) -> const std::string& { return column.terms.name; };
  bool adds = false;
  for (const ColumnPlan& column : later.columns()) {
    const auto old = std::ranges::find(earlier.columns(), name_of(column), name_of);
    const bool is_new = old == earlier.columns().end();
    if (!is_new && old->type()->Equals(*column.type()) && reading_of(*old) == reading_of(column)) continue;
    if (!is_new && old->value_type->id() != arrow::Type::NA) return false;
    if (!column.fault.empty() || !column.remark.empty() || !later.find(name_of(column))) return false;
    adds = true;
  }
  return adds;
}

}  // namespace

GrowingPlan::GrowingPlan(std::shared_ptr<const Plan> first, const Survey& survey, PlanTerms terms)
    : plan_(std::move(first)), survey_(survey.folding()), terms_(std::move(terms)) {
  survey_.merge(survey, 0);
}

std::shared_ptr<const Plan> GrowingPlan::current() const {
  const std::scoped_lock lock(mutex_);
  return plan_;
}

std::shared_ptr<const Plan> GrowingPlan::after(const Plan& failed, const std::function<void(RecordSink&)>& read) {
  const std::scoped_lock lock(mutex_);
  if (plan_.get() != &failed) return plan_;
  if (++growths_ > kMostGrowths) return nullptr;
  Survey late(survey_.folding());
  read(late);
  survey_.merge(late, 0);
  const auto grown = std::make_shared<const Plan>(survey_, terms_);
  if (!only_adds(*plan_, *grown)) return nullptr;
  return plan_ = grown;
}

}  // namespace footfall
