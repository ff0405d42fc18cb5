-- For wrk: goes round the lines of a file, which are paths to get or reports to post.
-- Each report is posted under a new id, from a new submitter.
local lines, count, run = {}, 0, 0

function init(arguments)
  for line in io.lines(arguments[1]) do lines[#lines + 1] = line end
  run = tonumber(arguments[2])
  count = run * 997
end

function request()
  count = count + 1
  local line = lines[count % #lines + 1]
  if line:sub(1, 1) == "/" then return wrk.format("GET", line) end
  local at = line:find('"id":"', 1, true) + 5
  local body = line:sub(1, at) .. string.format("%08x-0000-4000-8000-%012x", run, count) .. line:sub(at + 37)
  local address = string.format("2001:db8:%x:%x::1", run % 65536, count % 65536)
  return wrk.format("POST", "/api/v1/reports", { ["X-Forwarded-For"] = address }, body)
end

function done(summary)
  local errors = summary.errors
  print(string.format('{"requests":%d,"seconds":%f,"errors":%d}', summary.requests, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status))
end
