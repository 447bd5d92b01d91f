#include "recipe/amounts.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "recipe/text_rules.h"

namespace footfall {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = without_spaces(text.substr(prefix.size()));
  return true;
}

bool take_minus(std::string_view& text) { return take_prefix(text, "-") || take_prefix(text, "−"); }

// Digits, and any one mark or space between two of them.
size_t numeral_length(std::string_view text) {
  size_t end = 0;
  while (end < text.size()) {
    if (is_digit(text[end])) {
      ++end;
      continue;
    }
    const auto [code, bytes] = first_character(text.substr(end));
    size_t next = end + bytes;
    const bool exponent = code == 'e' || code == 'E';
    if (exponent && next < text.size() && (text[next] == '-' || text[next] == '+')) ++next;
    const bool joins = exponent || std::u32string_view(U".,' \u00a0\u202f’").contains(code);
    if (!joins || next == text.size() || !is_digit(text[next])) break;
    end = next;
  }
  return end;
}

// Not the rest of a range, a date or a sum, as in "5-10 km" and "1 h 30 min".
bool may_be_unit(std::string_view unit) {
  if (unit.empty()) return true;
  if (std::string_view("-+/:.,()").contains(unit[0])) return false;
  const size_t digit = unit.find_first_of("0123456789");
  return digit == std::string_view::npos || (digit > 0 && unit[digit - 1] == '/') ||
         (digit + 1 == unit.size() && unit.substr(0, digit).ends_with('m'));
}

}  // namespace

std::optional<Amount> split_amount(std::string_view text) {
  text = without_spaces(text);
  Amount amount;
  if (const size_t open = text.rfind('('); text.ends_with(')') && open != std::string_view::npos) {
    if (open == 0) {
      amount.negative = true;
      text = without_spaces(text.substr(1, text.size() - 2));
    } else if (std::ranges::none_of(text.substr(open), is_digit)) {
      text = without_spaces(text.substr(0, open));
    }
  }
  if (!take_prefix(text, "+") && take_minus(text)) amount.negative = true;

  size_t start = std::ranges::find_if(text, is_digit) - text.begin();
  if (start == text.size()) return std::nullopt;
  // The point of ".5" and "$.50", but not that of "Rs.500".
  const bool ends_name = start > 1 && text[start - 2] >= 'A' && is_currency(text.substr(0, start));
  if (start > 0 && text[start - 1] == '.' && !ends_name) --start;
  std::string_view before = without_spaces(text.substr(0, start));
  if (before.ends_with('-') && !amount.negative) {
    amount.negative = true;
    before = without_spaces(before.substr(0, before.size() - 1));
  }
  amount.numeral = text.substr(start, numeral_length(text.substr(start)));
  std::string_view after = without_spaces(text.substr(start + amount.numeral.size()));
  if (after.starts_with(',') || after.starts_with('.')) {
    for (const std::string_view no_cents : {",--", ".--", ",-", ".-", ",–", ".–"}) take_prefix(after, no_cents);
  }

  if (!may_be_unit(after) || (!before.empty() && !is_currency(before))) return std::nullopt;
  if (!before.empty() && !after.empty() && !is_currency(after)) return std::nullopt;
  amount.unit = after.empty() ? before : after;
  return amount;
}

bool is_currency(std::string_view unit) {
  static constexpr std::string_view kNames =
      " aed ars aud bgn brl cad chf clp cny cop czk dkk egp eur gbp hkd huf idr ils inr isk jpy krw mxn myr ngn nok nzd"
      " php pkr pln rmb ron rsd rub sar sek sgd thb try twd uah usd vnd zar euro euros dollar dollars fr ft kr kč lei "
      "rp"
      " rs tl zł грн лв руб 円 元 ";
  if (unit.ends_with('.')) unit.remove_suffix(1);
  if (unit.empty()) return false;
  const std::string_view sign = unit.substr(std::min(unit.find_first_not_of("ACHKMNRSTUXZ"), unit.size() - 1));
  const auto [code, bytes] = first_character(sign);
  if (bytes == sign.size() && utf8proc_category(code) == UTF8PROC_CATEGORY_SC) return sign == unit || code == '$';
  return !unit.contains(' ') && kNames.contains(" " + lower_case(unit) + " ");
}

std::string unit_key(std::string_view unit) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSame{
      {{"€", "eur"}, {"euro", "eur"}, {"euros", "eur"}, {"£", "gbp"}, {"$", "usd"}, {"us$", "usd"}}};
  if (unit.ends_with('.')) unit.remove_suffix(1);
  std::string key = lower_case(unit);
  for (const auto& [spelling, same] : kSame) {
    if (key == spelling) return std::string(same);
  }
  return key;
}

}  // namespace footfall
