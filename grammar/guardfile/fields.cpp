#include "grammar/guardfile/fields.h"

#include "grammar/guardfile/scalars.h"

namespace guard::guardfile {
namespace {

std::string_view type_of(Node field) {
  return is_one_of(field.name(), {"array", "object"}) ? field.name() : text_of(field.property("type"));
}

// Gives where each name stands.
UniqueNames check_fields_in(Node block, Reporter& report) {
  UniqueNames names("the field", report);
  for (const Node field : block.children()) {
    if (!is_body_field(field)) continue;
    names.add(field.argument(0));
    check_body_field(field, report);
  }
  return names;
}

void check_variant(Node variant, Reporter& report) {
  const Value selector = variant.property("on");
  UniqueNames cases("the case", report);
  for (const Node node : variant.children("case")) {
    cases.add(node.argument(0));
    if (node.children().empty()) report(rule::malformed_node, node.head(), "a `case` needs at least one field");
    if (const Location clash = check_fields_in(node, report).find(selector.text); clash && selector) {
      report_conflict(clash, selector.location, "this field already picks the case", report);
    }
  }
}

void check_entry(Node entry, Reporter& report) {
  if (entry.has_block() ? !entry.entries().empty() : !entry.property("type")) {
    report(rule::malformed_node, entry.head(),
           "`entry` takes either properties with a `type`, or a block with a `variant`");
  } else if (entry.has_block()) {
    check_variant(entry.child("variant"), report);
  } else {
    check_body_field(entry, report);
  }
}

void check_object(Node object, Reporter& report) {
  const Node entry = object.child("entry");
  const bool raw = object.property("raw").is_true();
  const bool keyed = object.property("keyed").is_true();
  const bool has_fields = !check_fields_in(object, report).empty();
  if (entry) check_entry(entry, report);
  if (entry && !keyed) {
    report(rule::conflict, entry.name_location(), "`entry` belongs only in an object with keyed=#true");
  } else if (raw ? keyed || object.has_block() : keyed ? !entry || has_fields : !has_fields) {
    report(rule::malformed_node, object.head(), "an object has exactly one of three forms")
        .help("give it a block of fields; or raw=#true and no block; or keyed=#true and a block with one `entry`");
  }
}

}  // namespace

bool is_body_field(Node node) { return is_one_of(node.name(), {"field", "array", "object"}); }

void check_body_field(Node field, Reporter& report) {
  const std::string_view type = type_of(field);
  if (type.empty() || field.damaged()) return;
  if (type != "array") {
    refuse_properties(field, {"items", "min-items", "max-items"}, "arrays", report);
  } else if (field.property("raw").is_true()) {
    refuse_properties(field, {"items", "min-items", "max-items"}, "arrays that are not raw", report);
  }
  check_bounds_order(field, report);
  if (type == "object") {
    check_object(field, report);
    return;
  }
  if (field.property("keyed").is_true()) refuse_properties(field, {"keyed"}, "objects", report);
  if (type != "array" && field.property("raw").is_true())
    refuse_properties(field, {"raw"}, "arrays and objects", report);
  if (field.has_block() && field.name() == "field") {
    report(rule::malformed_node, field.opening_brace(), "only an object has a block");
  }
}

void check_query_field(Node field, Reporter& report) {
  const std::string_view type = type_of(field);
  if (type.empty()) return;
  if (type != "array") refuse_properties(field, {"items", "min-items", "max-items", "encode"}, "arrays", report);
  if (field.name() == "field" && !is_one_of(type, {"integer", "number"})) {
    refuse_properties(field, {"minimum", "maximum"}, "numbers", report);
  }
  check_bounds_order(field, report);
}

void check_fixed_keys(Node node, UniqueNames& keys, Reporter& report) {
  for (const Node key : node.children()) {
    keys.add(std::string(key.name()), key.name_location());
    if (key.argument(0) ? key.has_block() : key.children().empty()) {
      report(rule::malformed_node, key.head(), "a key of `set` takes either values or a block of keys");
    }
    UniqueNames nested("the key", report);
    check_fixed_keys(key, nested, report);
  }
}

}  // namespace guard::guardfile
