-- A* over a grid of costs, with a binary heap.
local floor, abs = math.floor, math.abs
local SIZE = 128
local STEPS_X, STEPS_Y = { 1, -1, 0, 0 }, { 0, 0, 1, -1 }

local function push(visits, visit)
  local at = #visits + 1
  while at > 1 do
    local parent = floor(at / 2)
    if visits[parent].estimate <= visit.estimate then break end
    visits[at] = visits[parent]
    at = parent
  end
  visits[at] = visit
end

local function pop(visits)
  local first, last = visits[1], table.remove(visits)
  local count, at = #visits, 1
  while 2 * at <= count do
    local child = 2 * at
    if child < count and visits[child + 1].estimate < visits[child].estimate then child = child + 1 end
    if last.estimate <= visits[child].estimate then break end
    visits[at] = visits[child]
    at = child
  end
  if count > 0 then visits[at] = last end
  return first
end

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function search(terrain, start_x, start_y, goal_x, goal_y)
  local best, queue = {}, {}
  for cell = 1, SIZE * SIZE do best[cell] = 1000000 end
  push(queue, { x = start_x, y = start_y, cost = 0, estimate = 0 })
  while true do
    local visit = pop(queue)
    if visit.x == goal_x and visit.y == goal_y then return visit.cost end
    for way = 1, 4 do
      local x, y = visit.x + STEPS_X[way], visit.y + STEPS_Y[way]
      if x >= 0 and x < SIZE and y >= 0 and y < SIZE then
        local cell = y * SIZE + x + 1
        local cost = visit.cost + terrain[cell]
        if cost < best[cell] then
          best[cell] = cost
          push(queue, { x = x, y = y, cost = cost, estimate = cost + abs(goal_x - x) + abs(goal_y - y) })
        end
      end
    end
  end
end

local terrain, total = {}, 0
for cell = 1, SIZE * SIZE do terrain[cell] = 1 + random(9) end
for _ = 1, 500 do total = total + search(terrain, random(SIZE), random(SIZE), random(SIZE), random(SIZE)) end
print(string.format("%d", total))
