-- Closures that are made, kept, passed to map and filter, and called.
local function counter(step)
  local count = 0
  return function(n) count = count + step; return (count + n) % 1000 end
end

local function map(items, change)
  local changed = {}
  for i = 1, #items do changed[i] = change(items[i]) end
  return changed
end

local function filter(items, keep)
  local kept = {}
  for i = 1, #items do
    if keep(items[i]) then kept[#kept + 1] = items[i] end
  end
  return kept
end

local function sum(items)
  local total = 0
  for i = 1, #items do total = total + items[i] end
  return total
end

local total = 0
for round = 0, 19999 do
  local counters = {}
  for i = 0, 199 do counters[i + 1] = counter(i + round) end
  for n = 0, 2 do
    total = total + sum(filter(map(counters, function(next) return next(n) end), function(value) return value % 3 == n end))
  end
end
print(string.format("%d", total))
