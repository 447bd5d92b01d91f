#include "store/manifest_json.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/type.h>
#include <arrow/util/base64.h>
#include <nlohmann/json.hpp>

#include <algorithm>

// The library's own conversion of optionals needs its implicit conversions turned off.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& maybe) { out = maybe ? json(*maybe) : json(); }
  static void from_json(const json& in, std::optional<T>& maybe) {
    maybe = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace footfall {

using Json = nlohmann::json;

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by their arguments' namespace.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredFile, name, bytes, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, data, rows, mask, deleted, trails)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prefix, bytes, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourcePosition, path, head, whole, lines, all, unfinished_row, unfinished_reject)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Roles, id, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableState, roles, sorted_by_id, parts, rejects, sources, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IdFile, file, ids)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Current, format, manifest)
// NOLINTEND(misc-use-internal-linkage)

namespace {

// Parts mostly share their schema, so a manifest lists each once and refers to it by its place in the list.
using Schemas = std::vector<Schema>;

size_t place_of(const Schema& schema, Schemas& schemas) {
  const auto same = [&](const Schema& known) { return known == schema || known->Equals(*schema); };
  const size_t place = std::ranges::find_if(schemas, same) - schemas.begin();
  if (place == schemas.size()) schemas.push_back(schema);
  return place;
}

Json write_state(const TableState& state, Schemas& schemas) {
  Json out = state;
  out["schema"] = place_of(state.schema, schemas);
  for (auto [key, parts] : {std::pair{"parts", &state.parts}, {"rejects", &state.rejects}}) {
    for (size_t i = 0; i < parts->size(); ++i) out[key][i]["schema"] = place_of((*parts)[i].schema, schemas);
  }
  return out;
}

TableState read_state(const Json& in, const Schemas& schemas) {
  const auto schema_of = [&](const Json& owner) { return schemas.at(owner.at("schema").get<size_t>()); };
  auto state = in.get<TableState>();
  state.schema = schema_of(in);
  for (auto [key, parts] : {std::pair{"parts", &state.parts}, {"rejects", &state.rejects}}) {
    for (size_t i = 0; i < parts->size(); ++i) (*parts)[i].schema = schema_of(in[key][i]);
  }
  return state;
}

std::string write_schema(const Schema& schema) {
  return arrow::util::base64_encode(value(arrow::ipc::SerializeSchema(*schema))->ToString());
}

Schema read_schema(const std::string& text) {
  arrow::io::BufferReader bytes(arrow::Buffer::FromString(value(arrow::util::base64_decode(text))));
  arrow::ipc::DictionaryMemo none;
  return value(arrow::ipc::ReadSchema(&bytes, &none));
}

template <typename Read>
auto read_json(std::string_view text, const Read& read) {
  try {
    return read(Json::parse(text));
  } catch (const std::exception& error) {
    throw Error("{}", error.what());
  }
}

}  // namespace

std::string write_manifest(const Manifest& manifest) {
  Json out{{"version", manifest.version}, {"ids", manifest.ids}, {"tables", Json::array()}, {"schemas", Json::array()}};
  Schemas schemas;
  for (const Table& table : manifest.tables) {
    out["tables"].push_back(
        {{"name", table.name},
         {"state", write_state(table, schemas)},
         {"can_undo", table.can_undo},
         {"before_last_load", table.before_last_load ? write_state(*table.before_last_load, schemas) : Json()}});
  }
  for (const Schema& schema : schemas) out["schemas"].push_back(write_schema(schema));
  return out.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Manifest read_manifest(std::string_view text) {
  return read_json(text, [](const Json& in) {
    Manifest manifest;
    in.at("version").get_to(manifest.version);
    in.at("ids").get_to(manifest.ids);
    Schemas schemas;
    for (const Json& schema : in.at("schemas")) schemas.push_back(read_schema(schema.get<std::string>()));
    for (const Json& entry : in.at("tables")) {
      Table& table = manifest.tables.emplace_back(read_state(entry.at("state"), schemas));
      entry.at("name").get_to(table.name);
      entry.at("can_undo").get_to(table.can_undo);
      const Json& before = entry.at("before_last_load");
      if (!before.is_null()) table.before_last_load = read_state(before, schemas);
    }
    return manifest;
  });
}

std::string write_current(const Current& current) { return Json(current).dump() + "\n"; }

Current read_current(std::string_view text) {
  return read_json(text, [](const Json& in) {
    const int format = in.at("format").get<int>();
    return format > kStoreFormat ? Current{.format = format} : in.get<Current>();
  });
}

}  // namespace footfall
