// Remembers the source of each program that is built, compiled or linked.
#include <cstring>

#include "probe/layer/watched.hpp"

namespace gpucensus::layer {
namespace {

// Without it, a driver need not tell a buffer from a number. The program does not see it among its options.
constexpr std::string_view kDescribeParameters = " -cl-kernel-arg-info";

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

std::string source_of(cl_program program) {
  return query_text(next.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

std::shared_ptr<const BuiltSource> with_id(Unit unit) {
  std::string all = unit.text;
  for (const auto& [name, text] : unit.headers) all.append(name).append(text);
  return std::make_shared<BuiltSource>(BuiltSource{std::move(unit), text_id(all)});
}

// The source is noted first, because the build's callback may launch a kernel.
cl_int build_watched(cl_program program, const char* options, const Texts& headers, const auto& build) {
  const std::string source = source_of(program);
  const std::string given = options == nullptr ? "" : options;
  const auto earlier = watched->sources.get(program);
  watched->sources.put(program, source.empty() ? nullptr : with_id(gather_unit(source, given, headers)));
  if (source.empty()) return build(options);

  cl_int code = build((given + std::string(kDescribeParameters)).c_str());
  if (code == CL_INVALID_BUILD_OPTIONS) code = build(options);               // OpenCL 1.1 lacks the option
  if (code == CL_INVALID_OPERATION) watched->sources.put(program, earlier);  // its kernels stay as they were
  return code;
}

cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* data) {
  return build_watched(program, options, {}, [&](const char* all_options) {
    return next.clBuildProgram(program, device_count, devices, all_options, callback, data);
  });
}

cl_int compile_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** header_names, BuildCallback callback, void* data) {
  Texts embedded;
  for (cl_uint i = 0; i < header_count && headers != nullptr && header_names != nullptr; ++i) {
    if (header_names[i] != nullptr) embedded.emplace(header_names[i], source_of(headers[i]));
  }
  return build_watched(program, options, embedded, [&](const char* all_options) {
    return next.clCompileProgram(program, device_count, devices, all_options, header_count, headers,
                                 header_names, callback, data);
  });
}

cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id* devices,
                        const char* options, cl_uint part_count, const cl_program* parts,
                        BuildCallback callback, void* data, cl_int* code) {
  const std::string given = options == nullptr ? "" : options;
  const auto link = [&](const char* all_options, cl_int* its_code) {
    return next.clLinkProgram(context, device_count, devices, all_options, part_count, parts, callback, data,
                              its_code);
  };
  // PoCL wants the option here too, and other drivers refuse it. A callback must not hear of a refusal.
  cl_int first_code = CL_INVALID_LINKER_OPTIONS;
  cl_program linked =
      callback == nullptr ? link((given + std::string(kDescribeParameters)).c_str(), &first_code) : nullptr;
  if (code != nullptr) *code = first_code;
  if (first_code != CL_SUCCESS) {
    if (linked != nullptr) next.clReleaseProgram(linked);
    linked = link(options, code);
  }
  if (linked == nullptr) return linked;
  std::vector<Unit> units;
  for (cl_uint i = 0; i < part_count; ++i) {
    if (const auto source = watched->sources.get(parts[i])) units.push_back(source->unit);
  }
  const bool whole = units.size() == part_count;
  watched->sources.put(linked, whole ? with_id(join_units(units, given)) : nullptr);
  return linked;
}

cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name, std::size_t room,
                      void* value, std::size_t* needed) {
  std::string options;
  if (name == CL_PROGRAM_BUILD_OPTIONS && watched->sources.get(program))
    options = query_text(next.clGetProgramBuildInfo, program, device, name);
  if (!options.ends_with(kDescribeParameters))
    return next.clGetProgramBuildInfo(program, device, name, room, value, needed);
  options.resize(options.size() - kDescribeParameters.size());
  if (value != nullptr && room <= options.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, options.c_str(), options.size() + 1);
  if (needed != nullptr) *needed = options.size() + 1;
  return CL_SUCCESS;
}

}  // namespace

void watch_programs(cl_icd_dispatch& table) {
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clGetProgramBuildInfo = get_build_info;
}

}  // namespace gpucensus::layer
