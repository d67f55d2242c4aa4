-- An event bus of closures, with timers that fire later.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local topics, listeners, timers = { "hit", "heal", "pickup", "door", "noise" }, {}, {}

local function listen(topic, listener)
  listeners[topic] = listeners[topic] or {}
  table.insert(listeners[topic], listener)
end

local function emit(topic, amount)
  for _, listener in ipairs(listeners[topic]) do listener(amount) end
end

local function filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then kept[#kept + 1] = item end
  end
  return kept
end

local health, score, now = 0, 0, 0
local function ripe(timer) return timer.due <= now end
local function waiting(timer) return timer.due > now end
for i, topic in ipairs(topics) do
  listen(topic, function(amount) score = score + amount * (i - 1) end)
  listen(topic, function(amount) health = (health + amount) % 1000 end)
  listen(topic, function(amount)
    if amount > 14 then timers[#timers + 1] = { due = now + amount, action = function() emit("noise", amount - 10) end } end
  end)
end
while now < 200000 do
  for _ = 1, 10 do emit(topics[roll(5) + 1], roll(20)) end
  local due = filter(timers, ripe)
  timers = filter(timers, waiting)
  for _, timer in ipairs(due) do timer.action() end
  now = now + 1
end
print(health .. " " .. score)
