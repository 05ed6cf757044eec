-- Posts each line of a file once, in order, and prints the outcome as JSON.
local requests, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, line)
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests": %d, "seconds": %f, "median": %f, "failed": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(50) / 1e6,
    errors.status + errors.connect + errors.read + errors.write + errors.timeout))
end
