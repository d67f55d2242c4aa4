-- A sparse world keyed by packed coordinates, and an inventory keyed by name.
local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local names = {}
for i = 0, 499 do names[i + 1] = "item_" .. i * 7919 end
local world, inventory = {}, {}
local x, y, found = 0, 0, 0
for _ = 1, 15000000 do
  x = (x + 127 + random(3)) % 128
  y = (y + 127 + random(3)) % 128
  local place = (y + 1) * 65536 + x
  local item = world[place]
  if item then
    world[place] = nil
    local name = names[item + 1]
    local count = (inventory[name] or 0) + 1
    inventory[name] = count
    found = found + count
  else
    world[place] = random(500)
  end
end
print(string.format("%d", found))
