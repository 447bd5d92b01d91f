#include "commands/sources.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "formats/typing/precedents.h"
#include "source/table_source.h"

namespace footfall {
namespace {

// An argument that no user gives.
constexpr std::string_view kLikelyId = "likely id";

// Those that only a format understands.
Parameters format_parameters() {
  return {
      {.name = "date-order",
       .value = "dmy|mdy|ymd",
       .help = "How to read dates such as 03/04/24, where no value shows it."},
      {.name = "decimal-mark",
       .value = "point|comma",
       .help = "How to read numbers such as 1.234, where no value shows it."},
      {.name = "text", .value = "COL,...", .help = "Keep these columns as text, whatever they look like; * for all."},
      {.name = "separator",
       .value = "CHAR",
       .help = "What parts a CSV file's cells: a character, tab or none. By default, by content."},
      {.name = "header",
       .value = "LINE|none",
       .help = "The line that names a CSV file's columns. By default, by content."},
      {.name = "records",
       .value = "KEY",
       .help = "The array that holds a JSON file's records, such as hits.hits; . for none. By default, by content."},
      {.name = "keep-json", .value = "COL,...", .help = "Keep these nested fields whole, as JSON text."},
      {.name = "log-format", .value = "TEXT", .help = "The log's layout, as an nginx log_format or Apache LogFormat."},
      {.name = "client",
       .value = "peer|forwarded",
       .help = "'forwarded' takes a log's first valid forwarded address as the client, else the peer."},
      {.name = "objects",
       .value = "FILE",
       .help = "The paths of a World Cup log. By default, object_mappings.sort beside it."}};
}

Parameters file_parameters() {
  return Parameters{
             {.name = "format",
              .value = "NAME",
              .help =
                  "The files' format: csv, json, reddit, parquet, log, json-log or worldcup. By default, by content."},
             {.name = "encoding",
              .value = "NAME",
              .help = "The files' encoding, if not UTF-8 and not marked: cp1252 ..."}} +
         format_parameters() +
         Parameters{
             {.name = "key",
              .value = "COL",
              .help = "A unique column, and by default the id. A later row replaces an earlier one."},
             {.name = "recipe", .value = "FILE", .help = "A TOML file that says which columns to make, and how."},
             {.name = "strict", .help = "Fail at the first line that can't be read."},
             {.name = "force", .help = "Read content again that has been read before."}};
}

std::optional<Recipe> recipe_of(const Call& call) {
  if (!call.has(kRecipeText)) return std::nullopt;
  return Recipe::parse(call.text(kRecipeText), call.text("recipe"));
}

ReadOptions read_options(const Call& call) {
  ReadOptions options{.format = call.text("format"),
                      .encoding = call.text("encoding"),
                      .strict = call.has("strict"),
                      .skip_repeats = !call.has("force") && !call.has("key"),
                      .roles = {.id = call.text(call.has("id")    ? "id"
                                                : call.has("key") ? "key"
                                                                  : kLikelyId),
                                .time = call.text("time")}};
  for (const Parameter& parameter : format_parameters()) {
    if (call.has(parameter.name)) options.format_options[parameter.name] = call.text(parameter.name);
  }
  for (const auto& [name, values] : call.arguments) {
    if (!option_behind_precedent(name).empty()) options.format_options[name] = call.text(name);
  }
  return options;
}

View view_of(const Call& call, const arrow::Schema& schema) {
  View view{.roles = {.id = call.text("id"), .time = call.text("time")},
            .likely_id = call.text(kLikelyId),
            .key = call.text("key"),
            .conditions = call.texts("where")};
  if (call.has("humans")) {
    if (!find_column(schema, "is_page") || !find_column(schema, "is_bot")) {
      throw UsageError("--humans is for access logs: it needs the columns is_page and is_bot.");
    }
    view.conditions.insert(view.conditions.begin(), "is_page and not is_bot");
  }
  return view;
}

const Table& table_named(const Snapshot& snapshot, const std::string& name) {
  if (snapshot.manifest().find_table(name) == nullptr && std::filesystem::exists(name)) {
    throw UsageError("There is no table '{0}'. To read the file or folder of that name, write ./{0}", excerpt(name));
  }
  return snapshot.manifest().table(name);
}

}  // namespace

Parameter source_parameter() {
  return {.name = "source",
          .value = "SOURCE",
          .help = "A table, or files, folders and archives (anything with a / or a dot), or - for standard input.",
          .positional = true,
          .required = true,
          .repeats = true,
          .unless = "files-from"};
}

Parameter table_parameter(std::string help) {
  return {.name = "table", .value = "TABLE", .help = std::move(help), .positional = true, .required = true};
}

Parameters role_parameters() {
  return {{.name = "id", .value = "COL", .help = "The column that says who or what a row is about."},
          {.name = "time", .value = "COL", .help = "The column that says when."}};
}

Parameters source_options() {
  return Parameters{{.name = "where", .value = "CONDITION", .help = "Only the rows for which this SQL is true."},
                    {.name = "humans", .help = "Only a log's pages that were not asked for by a bot."},
                    {.name = "files-from",
                     .value = "LIST",
                     .help = "Read the files in this list, one path a line; - for standard input."}} +
         role_parameters() + file_parameters();
}

bool names_table(const Names& source) {
  return source.size() == 1 && source[0] != kStandardInput && source[0].find_first_of("/.") == std::string::npos;
}

Call with_recipe(Call call) {
  if (!call.has("recipe")) return call;
  Input file(call.text("recipe"), /*encoding=*/"", call.job);
  call.arguments[std::string(kRecipeText)] = {std::string(whole_content(file, call.text("recipe")).bytes)};
  const std::optional<Recipe> recipe = recipe_of(call);
  for (const Recipe::Role& role : recipe->roles) call.arguments.try_emplace(role.role, Names{role.column});
  return call;
}

FileSet find_files(const Call& call, const Names& files, bool skip_repeats, const Schema& stored) {
  ReadOptions options = read_options(call);
  options.skip_repeats &= skip_repeats;
  options.stored = stored;
  if (const auto recipe = recipe_of(call)) options = options_for_fields(*recipe, std::move(options));
  Names paths = files;
  if (call.has("files-from")) {
    if (call.text("files-from") == kStandardInput && std::ranges::contains(files, kStandardInput))
      throw UsageError("Standard input can't hold both the list for --files-from and a file.");
    paths.append_range(read_path_list(call.text("files-from"), call.job));
  }
  return {paths, std::move(options), call.job};
}

std::shared_ptr<FileSource> open_files(const Call& call, FileSet set) {
  std::unique_ptr<Cleaner> cleaner;
  if (auto recipe = recipe_of(call)) {
    recipe->has_worked = call.has(kRecipeRecalled);
    cleaner = std::make_unique<Cleaner>(std::move(*recipe), set, call.store.snapshot(), call.database, call.job);
  }
  const View view = view_of(call, cleaner ? *cleaner->schema() : *set.schema);
  const auto snapshot = view.conditions.empty() ? nullptr : call.store.snapshot();
  return std::make_shared<FileSource>(std::move(set), std::move(cleaner), view, snapshot, call.database, call.job);
}

std::shared_ptr<Source> open_source(const Call& call, const Names& source) {
  if (!names_table(source)) {
    for (const std::string& name : source) {
      if (!names_table({name}) || std::filesystem::exists(name)) continue;
      throw UsageError("A SOURCE is one table, or files, and there is no file '{}'.", excerpt(name));
    }
    // A source declares its columns before its first row, so it can't start again as a load does.
    const Call whole = with_recipe(call);
    FileSet set = find_files(whole, source, /*skip_repeats=*/true, /*stored=*/nullptr);
    set.survey_all(call.job);
    return open_files(whole, std::move(set));
  }
  if (call.has("files-from"))
    throw UsageError("--files-from names the files to read, so leave out the table '{}'.", excerpt(source[0]));
  const auto snapshot = call.store.snapshot();
  const Table& table = table_named(*snapshot, source[0]);
  for (const Parameter& parameter : file_parameters()) {
    if (call.has(parameter.name) && (!call.has("join") || names_table(call.texts("join")))) {
      throw UsageError("--{} says how to read files, and {} is a table. Give it to 'load'.", parameter.name,
                       table.name);
    }
  }
  return std::make_shared<TableSource>(snapshot, table, view_of(call, *table.schema), call.database, call.job);
}

std::shared_ptr<Source> open_joined_source(const Call& call, const Source& first) {
  Call plain = call;
  plain.arguments = {{std::string(kLikelyId), {first.roles().id}}};
  for (const Parameter& parameter : file_parameters()) {
    if (call.has(parameter.name) && names_table(call.texts("source")))
      plain.arguments[parameter.name] = call.texts(parameter.name);
  }
  return open_source(plain, call.texts("join"));
}

}  // namespace footfall
