// The JSON name and limits of each report field, stated once for the reader and the writer.
#pragma once

#include <concepts>
#include <type_traits>

#include "schema/report.hpp"

namespace gpucensus {

// A field that a later format added is optional there, and refused in the formats before it.
enum class Need { required, optional, since_format_2 };

constexpr bool is_in_format(Need need, std::uint32_t format) {
  return need != Need::since_format_2 || format >= 2;
}

// What a field's value must look like, beyond its type.
enum class Form { any, long_text, identifier, workload, uuid, timestamp, date, non_negative };

template <class T, class Part>
concept Is = std::same_as<std::remove_const_t<T>, Part>;

void visit_fields(Is<Result> auto& result, auto& field) {
  field("workload", result.workload, Need::required, Form::workload);
  field("revision", result.revision, Need::required);
  field("status", result.status, Need::required);
  field("value", result.value, Need::optional, Form::non_negative);
  field("unit", result.unit);
  field("noise", result.noise, Need::optional, Form::non_negative);
  field("samples", result.samples);
  field("detail", result.detail, Need::optional, Form::long_text);
  field("timer", result.timer);
  field("variant", result.variant);
  field("size", result.size);
  field("metrics", result.metrics, Need::optional, Form::non_negative);
  field("sizing", result.sizing, Need::since_format_2);
  field("disturbed", result.disturbed, Need::since_format_2);
  field("timeout_s", result.timeout_s, Need::since_format_2, Form::non_negative);
  field("digest", result.digest, Need::since_format_2);
}

void visit_fields(Is<SustainedPoint> auto& point, auto& field) {
  field("seconds", point.seconds, Need::required, Form::non_negative);
  field("value", point.value, Need::required, Form::non_negative);
  field("temperature_c", point.temperature_c);
}

void visit_fields(Is<Sustained> auto& sustained, auto& field) {
  field("workload", sustained.workload, Need::required, Form::identifier);
  field("unit", sustained.unit);
  field("ratio", sustained.ratio, Need::required, Form::non_negative);
  field("curve", sustained.curve, Need::required);
}

void visit_fields(Is<Device> auto& device, auto& field) {
  field("api", device.api, Need::required);
  field("name", device.name, Need::required);
  field("vendor", device.vendor);
  field("type", device.type, Need::required);
  field("driver", device.driver);
  field("version", device.version);
  field("compute_units", device.compute_units);
  field("clock_mhz", device.clock_mhz);
  field("memory_bytes", device.memory_bytes);
  field("library", device.library);
  field("registered", device.registered);
  field("app_loadable", device.app_loadable);
  field("extensions", device.extensions);
  field("properties", device.properties);
  field("results", device.results);
  field("sustained", device.sustained);
}

void visit_fields(Is<Runtime> auto& runtime, auto& field) {
  field("api", runtime.api, Need::required);
  field("status", runtime.status, Need::required);
  field("detail", runtime.detail, Need::optional, Form::long_text);
}

void visit_fields(Is<Host> auto& host, auto& field) {
  field("kind", host.kind);
  field("maker", host.maker);
  field("model", host.model);
  field("soc", host.soc);
  field("os", host.os);
  field("os_version", host.os_version);
  field("arch", host.arch);
  field("os_build", host.os_build);
  field("module", host.module);
  field("power_mode", host.power_mode);
  field("launched_by", host.launched_by);
  field("temperature_c", host.temperature_c);
  field("on_battery", host.on_battery);
  field("os_build_date", host.os_build_date, Need::since_format_2, Form::date);
  field("l4t", host.l4t, Need::since_format_2);
  field("marketing_name", host.marketing_name, Need::since_format_2);
}

void visit_fields(Is<Source> auto& source, auto& field) {
  field("tool", source.tool, Need::required);
  field("version", source.version);
}

void visit_fields(Is<Report> auto& report, auto& field) {
  field("format", report.format, Need::required);
  field("id", report.id, Need::required, Form::uuid);
  field("created", report.created, Need::required, Form::timestamp);
  field("label", report.label, Need::since_format_2);
  field("source", report.source, Need::required);
  field("host", report.host, Need::required);
  field("runtimes", report.runtimes, Need::required);
  field("devices", report.devices, Need::required);
}

}  // namespace gpucensus
