-- A sparse world, in a map whose keys are built by interpolation.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local world, found = {}, 0
for _ = 1, 1000000 do
  local x = roll(120) - 60
  local y = roll(80) - 40
  local key = x .. "," .. y
  world[key] = (world[key] or 0) + 1
  if world[(x + 1) .. "," .. y] then found = found + 1 end
  if roll(8) == 0 then world[x .. "," .. (y + 1)] = nil end
end
local count, sum = 0, 0
for _, visits in pairs(world) do count, sum = count + 1, sum + visits end
print(count .. " " .. sum .. " " .. found)
