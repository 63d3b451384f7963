runtime_deps = [manifest_dep, simdjson_dep]
runtime_lib = static_library(
  'runtime',
  files(
    'arguments.cpp',
    'audit_log.cpp',
    'doctor.cpp',
    'idempotency.cpp',
    'json_text.cpp',
    'json_tokens.cpp',
    'mcp.cpp',
    'param_checks.cpp',
    'pool.cpp',
    'rate_limiter.cpp',
    'redaction.cpp',
    'result_writer.cpp',
    'running_calls.cpp',
    'schema_tools.cpp',
    'scrubber.cpp',
    'service.cpp',
    'tool_list.cpp',
    'value_chain.cpp',
  ),
  dependencies: [runtime_deps, json_dep],
)
# Link drivers_dep beside it.
runtime_dep = declare_dependency(link_with: runtime_lib, dependencies: runtime_deps)
