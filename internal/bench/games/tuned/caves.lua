-- Caves are grown by a cellular rule, and their rooms measured by flood fill.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local WIDTH, HEIGHT = 96, 64
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local function solid(grid, x, y) return x < 1 or y < 1 or x > WIDTH or y > HEIGHT or grid[y][x] end

local function smooth(grid)
  local next = {}
  for y = 1, HEIGHT do
    next[y] = {}
    for x = 1, WIDTH do
      local walls = 0
      for dy = -1, 1 do
        for dx = -1, 1 do
          if solid(grid, x + dx, y + dy) then walls = walls + 1 end
        end
      end
      next[y][x] = walls >= 5
    end
  end
  return next
end

local function fill(grid, start_x, start_y)
  local open, size = { { start_x, start_y } }, 0
  grid[start_y][start_x] = true
  while #open > 0 do
    local cell = table.remove(open)
    size = size + 1
    for _, step in ipairs(STEPS) do
      local x, y = cell[1] + step[1], cell[2] + step[2]
      if not solid(grid, x, y) then
        grid[y][x] = true
        open[#open + 1] = { x, y }
      end
    end
  end
  return size
end

local total = 0
for _ = 1, 300 do
  local grid = {}
  for y = 1, HEIGHT do
    grid[y] = {}
    for x = 1, WIDTH do grid[y][x] = roll(100) < 45 end
  end
  for _ = 1, 4 do grid = smooth(grid) end
  for y = 1, HEIGHT do
    for x = 1, WIDTH do
      if not grid[y][x] then total = total + 1000 + fill(grid, x, y) end
    end
  end
end
print(total)
