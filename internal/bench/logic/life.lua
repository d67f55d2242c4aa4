-- Conway's Life, on an array of rows.
local WIDTH, HEIGHT = 160, 90

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function new_grid()
  local grid = {}
  for y = 1, HEIGHT + 2 do
    local row = {}
    for x = 1, WIDTH + 2 do row[x] = 0 end
    grid[y] = row
  end
  return grid
end

local function advance(old, next)
  local alive = 0
  for y = 2, HEIGHT + 1 do
    local above, row, below, target = old[y - 1], old[y], old[y + 1], next[y]
    for x = 2, WIDTH + 1 do
      local around = above[x - 1] + above[x] + above[x + 1] + row[x - 1] + row[x + 1]
        + below[x - 1] + below[x] + below[x + 1]
      if around == 3 or around == 2 and row[x] == 1 then
        target[x] = 1
        alive = alive + 1
      else
        target[x] = 0
      end
    end
  end
  return alive
end

local old, next = new_grid(), new_grid()
for y = 2, HEIGHT + 1 do
  for x = 2, WIDTH + 1 do old[y][x] = random(2) end
end
local total = 0
for _ = 1, 4000 do
  total = total + advance(old, next)
  old, next = next, old
end
print(string.format("%d", total))
