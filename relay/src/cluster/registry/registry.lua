-- The four calls of `Registry`, in mod.rs. ARGV is the call's name, the lease in milliseconds, and its arguments.

-- The number is the version of everything that is kept here. Relays of different versions do not see each other.
local ROOT = "warpback:1:"
-- The keys are a stored format, so they keep their spelling.
local RELAYS, RECORDS, WRITTEN = ROOT .. "relays", ROOT .. "records", ROOT .. "written"
local STATUS, LEASE, SLOT = ROOT .. "bulletin:", ROOT .. "lease:", ROOT .. "place:"
local lease_ms = ARGV[2]
local calls = {}

function calls.heartbeat(me, status)
  local was_known = redis.call("EXISTS", STATUS .. me)
  redis.call("SET", STATUS .. me, status, "PX", lease_ms)
  redis.call("SADD", RELAYS, me)
  local lost, statuses = {}, {}
  for at = 5, #ARGV do
    local holder = redis.call("GET", LEASE .. ARGV[at])
    if holder and holder ~= me then
      table.insert(lost, at - 5)
    else
      redis.call("SET", LEASE .. ARGV[at], me, "PX", lease_ms)
    end
  end
  for _, relay in ipairs(redis.call("SMEMBERS", RELAYS)) do
    local bytes = redis.call("GET", STATUS .. relay)
    if bytes then
      table.insert(statuses, { relay, math.max(0, redis.call("PTTL", STATUS .. relay)), bytes })
    else
      redis.call("SREM", RELAYS, relay)
    end
  end
  return { was_known, lost, statuses }
end

local function take_slot(name, first, beyond)
  local slot = math.max(first, tonumber(redis.call("GET", SLOT .. name) or 0))
  return slot < beyond and redis.call("SET", SLOT .. name, slot + 1, "PX", lease_ms)
end

-- A request is four arguments, of which the last three may be empty.
function calls.claim(me, excluded_lines)
  local excluded = { [""] = true }
  for holder in excluded_lines:gmatch("[^\n]+") do
    excluded[holder] = true
  end
  for at = 5, #ARGV, 4 do
    local name, relay, first, beyond = ARGV[at], ARGV[at + 1], tonumber(ARGV[at + 2]), tonumber(ARGV[at + 3])
    local held = redis.call("GET", LEASE .. name)
    local holder = held or relay
    if not excluded[holder] and (not first or take_slot(name, first, beyond)) then
      if not held or holder == me then
        redis.call("SET", LEASE .. name, holder, "PX", lease_ms)
      end
      return { (at - 5) / 4, holder }
    end
  end
end

function calls.release(me)
  for at = 4, #ARGV do
    if redis.call("GET", LEASE .. ARGV[at]) == me then
      redis.call("DEL", LEASE .. ARGV[at])
    end
  end
end

function calls.exchange(seen, page)
  for at = 5, #ARGV, 2 do
    if tonumber(redis.call("ZSCORE", WRITTEN, ARGV[at]) or 0) <= tonumber(seen) then
      redis.call("HSET", RECORDS, ARGV[at], ARGV[at + 1])
      redis.call("ZADD", WRITTEN, redis.call("INCR", ROOT .. "writes"), ARGV[at])
    end
  end
  local newer, records = redis.call("ZRANGEBYSCORE", WRITTEN, "(" .. seen, "+inf", "WITHSCORES", "LIMIT", 0, page), {}
  for at = 1, #newer, 2 do
    table.insert(records, { newer[at], redis.call("HGET", RECORDS, newer[at]) or "" })
  end
  return { tonumber(newer[#newer] or seen), records }
end

return calls[ARGV[1]](ARGV[3], ARGV[4])
