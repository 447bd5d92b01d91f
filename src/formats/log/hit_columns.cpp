#include "formats/log/hit_columns.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

#include "base/text.h"
#include "formats/log/address.h"
#include "formats/log/bots.h"
#include "formats/log/request.h"
#include "formats/log/words.h"

namespace footfall {

class HitColumns::Maker : public Interface {
 public:
  // At most 64 hits. `fields` are those that any of the hits has.
  virtual void add(std::span<const Hit> hits, uint32_t fields) = 0;
  // Null for a text column that has no value in any row.
  virtual Column finish() = 0;
};

namespace {

using enum HitField;
using Maker = HitColumns::Maker;

void add_as_is(std::string_view text, TextBuilder& column) { column.add_padded(text); }

void add_client(std::string_view text, TextBuilder& column) {
  if (may_need_respelling(text.begin())) [[unlikely]] {
    if (const std::optional<Address> address = Address::parse(text)) {
      char* start = column.room_for(Address::kLongest);
      column.end_row(address->write(start) - start);
      return;
    }
  }
  column.add_padded(text);
}

void add_host(std::string_view authority, TextBuilder& column) {
  const std::string_view host = without_port(authority);
  if (host.empty()) {
    column.add_null();
    return;
  }
  char* out = column.room_for(host.size());
  for (size_t at = 0; at < host.size(); at += sizeof(Word)) store_word(lowered(load_word(&host[at])), out + at);
  column.end_row(host.size());
}

void add_host_of_url(std::string_view url, TextBuilder& column) { add_host(authority_of(url), column); }

// Starts its column at the first value, so that a field which a log lacks costs nothing.
template <void (*kAdd)(std::string_view, TextBuilder&)>
class TextMaker : public Maker {
 public:
  TextMaker(HitField field, size_t most_rows) : field_(field), most_rows_(most_rows) {}

  void add(std::span<const Hit> hits, uint32_t fields) override {
    const HitField field = field_;
    if (!column_ && (fields & bit_of(field)) == 0) {
      leading_nulls_ += hits.size();
      return;
    }
    TextBuilder& column = column_ ? *column_ : start(hits);
    const auto text_of = [field](const Hit& hit) { return hit.has(field) ? hit[field] : std::string_view(); };
    const auto is_odd_client = [](const Hit& hit) {
      return hit.has(kClient) && may_need_respelling(hit[kClient].begin());
    };
    if (kAdd == add_as_is || (kAdd == add_client && std::ranges::none_of(hits, is_odd_client))) {
      column.add_each_padded(hits, text_of);
    } else {
      for (const Hit& hit : hits) hit.has(field) ? kAdd(hit[field], column) : column.add_null();
    }
  }

  Column finish() override { return column_ ? column_->finish() : nullptr; }

 private:
  TextBuilder& start(std::span<const Hit> sample) {
    size_t bytes = 0;
    for (const Hit& hit : sample) bytes += hit.has(field_) ? std::min<size_t>(hit[field_].size(), 256) : 0;
    TextBuilder& column = column_.emplace(most_rows_, ((bytes * 5 / 4 / sample.size()) + 1) * most_rows_);
    while (column.rows() < leading_nulls_) column.add_null();
    return column;
  }

  HitField field_;
  size_t most_rows_;
  size_t leading_nulls_ = 0;
  std::optional<TextBuilder> column_;
};

// For the columns of fixed width. `kAdd` adds the hits' values.
template <typename Builder, void (*kAdd)(std::span<const Hit>, Builder&)>
class ValueMaker : public Maker {
 public:
  template <typename... Arguments>
  explicit ValueMaker(const Arguments&... arguments) : column_(arguments...) {}

  void add(std::span<const Hit> hits, uint32_t /*fields*/) override { kAdd(hits, column_); }
  Column finish() override { return column_.finish(); }

 private:
  Builder column_;
};

void add_time(std::span<const Hit> hits, NumberBuilder<Micros>& column) {
  std::ranges::transform(hits, column.add_many(hits.size()).begin(), &Hit::time);
}

template <HitField kField, typename Integer>
void add_number(std::span<const Hit> hits, NumberBuilder<Integer>& column) {
  // Sizes come and go at random, so an absent one is read as a zero rather than branched around.
  static constexpr std::array<char, TextBuilder::kPadding> kZero{'0'};
  const size_t first = column.rows();
  Integer* number = column.add_many(hits.size()).data();
  uint64_t absent = 0;
  for (size_t i = 0; i < hits.size(); ++i) {
    const std::array<std::string_view, 2> digits{std::string_view(kZero.data(), 1), hits[i][kField]};
    number[i] = static_cast<Integer>(value_of_digits(digits[hits[i].has(kField)]));
    absent |= static_cast<uint64_t>(!hits[i].has(kField)) << i;
  }
  for (; absent != 0; absent &= absent - 1) column.mark_null(first + std::countr_zero(absent));
}

template <HitField kField, bool (*kTest)(std::string_view)>
void add_truth(std::span<const Hit> hits, BoolBuilder& column) {
  uint64_t truths = 0;
  for (size_t i = 0; i < hits.size(); ++i) {
    truths |= static_cast<uint64_t>(hits[i].has(kField) && kTest(hits[i][kField])) << i;
  }
  column.add_bits(truths, hits.size());
}

template <HitField kField, auto kAdd = add_as_is>
std::unique_ptr<Maker> text(const Type& /*type*/, size_t most_rows) {
  return std::make_unique<TextMaker<kAdd>>(kField, most_rows);
}

template <typename Integer, void (*kAdd)(std::span<const Hit>, NumberBuilder<Integer>&)>
std::unique_ptr<Maker> number(const Type& type, size_t most_rows) {
  return std::make_unique<ValueMaker<NumberBuilder<Integer>, kAdd>>(type, most_rows);
}

template <auto kAdd>
std::unique_ptr<Maker> truth(const Type& /*type*/, size_t most_rows) {
  return std::make_unique<ValueMaker<BoolBuilder, kAdd>>(most_rows);
}

struct HitColumn {
  std::string_view name;
  const Type& (*type)();
  std::unique_ptr<Maker> (*maker)(const Type& type, size_t most_rows);
  bool needs_request = false;
};

constexpr auto kColumns = std::to_array<HitColumn>({
    {"client", arrow::utf8, text<kClient, add_client>},
    {"time", time_type, number<Micros, add_time>},
    {"user", arrow::utf8, text<kUser>},
    {"method", arrow::utf8, text<kMethod>, true},
    {"path", arrow::utf8, text<kPath>, true},
    {"query", arrow::utf8, text<kQuery>, true},
    {"protocol", arrow::utf8, text<kProtocol>, true},
    {"status", arrow::int32, number<int32_t, add_number<kStatus>>},
    {"bytes", arrow::int64, number<int64_t, add_number<kBytes>>},
    {"referrer", arrow::utf8, text<kReferrer>},
    {"agent", arrow::utf8, text<kAgent>},
    {"vhost", arrow::utf8, text<kVhost, add_host>, true},
    {"forwarded_for", arrow::utf8, text<kForwardedFor>},
    {"extra", arrow::utf8, text<kExtra>},
    {"is_page", arrow::boolean, truth<add_truth<kPath, is_page>>, true},
    {"is_bot", arrow::boolean, truth<add_truth<kAgent, is_bot>>},
    {"referrer_host", arrow::utf8, text<kReferrer, add_host_of_url>},
});

}  // namespace

Schema hit_schema(const arrow::FieldVector& others) {
  arrow::FieldVector fields;
  for (const HitColumn& column : kColumns) fields.push_back(arrow::field(std::string(column.name), column.type()));
  fields.insert(fields.end(), others.begin(), others.end());
  return arrow::schema(std::move(fields));
}

ClientChoice client_choice(const FormatOptions& options) {
  const auto option = options.find("client");
  if (option == options.end() || option->second == "peer") return ClientChoice::kPeer;
  if (option->second == "forwarded") return ClientChoice::kForwarded;
  throw UsageError("--client is 'peer' or 'forwarded', not '{}'.", excerpt(option->second));
}

HitColumns::HitColumns(Schema wanted, size_t most_rows, ClientChoice client)
    : wanted_(std::move(wanted)), client_(client) {
  for (const auto& field : wanted_->fields()) {
    const auto* column = std::ranges::find(kColumns, field->name(), &HitColumn::name);
    const bool is_ours = column != kColumns.end();
    makers_.push_back(is_ours ? column->maker(column->type(), most_rows) : nullptr);
    wants_request_ |= is_ours && column->needs_request;
  }
}

HitColumns::~HitColumns() = default;

void HitColumns::add_run() {
  const std::span<Hit> hits = std::span(run_).first(std::exchange(waiting_, 0));
  uint32_t fields = 0;
  for (Hit& hit : hits) {
    if (wants_request_) split_request(hit);
    if (client_ == ClientChoice::kForwarded && hit.has(kForwardedFor)) {
      hit.set(kClient, first_address(hit[kForwardedFor]));
    }
    fields |= hit.fields();
  }
  for (const auto& maker : makers_) {
    if (maker) maker->add(hits, fields);
  }
  rows_ += std::ssize(hits);
}

Batch HitColumns::finish(const std::function<Column(const std::string&)>& other_column) {
  add_run();
  Column no_text;
  std::vector<Column> columns;
  for (int i = 0; i < wanted_->num_fields(); ++i) {
    const Column column = makers_[i] ? makers_[i]->finish() : other_column(wanted_->field(i)->name());
    if (!column && !no_text) no_text = null_column(arrow::utf8(), rows_);
    columns.push_back(column ? column : no_text);
  }
  return arrow::RecordBatch::Make(wanted_, rows_, std::move(columns));
}

}  // namespace footfall
