-- Rays stepped through a tile map, as for a first-person view.
local floor, abs = math.floor, math.abs
local SIZE = 64

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function cast(walls, x, y, dx, dy)
  local column, row = floor(x), floor(y)
  local across, down = abs(1.0 / dx), abs(1.0 / dy)
  local step_x = dx < 0.0 and -1 or 1
  local step_y = dy < 0.0 and -1 or 1
  local next_x = across * (dx < 0.0 and x - column or column + 1.0 - x)
  local next_y = down * (dy < 0.0 and y - row or row + 1.0 - y)
  local distance = 0.0
  while not walls[row * SIZE + column + 1] do
    if next_x < next_y then
      distance = next_x
      next_x = next_x + across
      column = column + step_x
    else
      distance = next_y
      next_y = next_y + down
      row = row + step_y
    end
  end
  return distance
end

local walls = {}
for row = 0, SIZE - 1 do
  for column = 0, SIZE - 1 do
    walls[#walls + 1] = row == 0 or column == 0 or row == SIZE - 1 or column == SIZE - 1 or random(30) == 0
  end
end
local total, ahead_x, ahead_y = 0.0, 0.8, 0.6
for _ = 1, 12000 do
  local x = 1 + random(SIZE - 2) + 0.37
  local y = 1 + random(SIZE - 2) + 0.59
  for ray = 0, 319 do
    local side = (ray - 159.5) / 240.0
    total = total + cast(walls, x, y, ahead_x - ahead_y * side, ahead_y + ahead_x * side)
  end
  ahead_x, ahead_y = ahead_x * 0.96 - ahead_y * 0.28, ahead_x * 0.28 + ahead_y * 0.96
end
print(string.format("%d", floor(total)))
