-- The cheapest routes over rough ground, with a priority queue and a map of costs.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local SIZE, STEPS = 64, { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local function push(heap, entry)
  local at = #heap + 1
  while at > 1 and heap[math.floor(at / 2)].cost > entry.cost do
    heap[at], at = heap[math.floor(at / 2)], math.floor(at / 2)
  end
  heap[at] = entry
end

local function pop(heap)
  local top, last = heap[1], table.remove(heap)
  local count, at = #heap, 1
  while at * 2 <= count do
    local child = at * 2
    if child < count and heap[child + 1].cost < heap[child].cost then child = child + 1 end
    if heap[child].cost >= last.cost then break end
    heap[at], at = heap[child], child
  end
  if count > 0 then heap[at] = last end
  return top
end

local function cheapest(ground, x, y, goal_x, goal_y)
  local best, open = { [y * SIZE + x] = 0 }, { { x = x, y = y, cost = 0 } }
  while #open > 0 do
    local entry = pop(open)
    if entry.x == goal_x and entry.y == goal_y then return entry.cost end
    if entry.cost <= best[entry.y * SIZE + entry.x] then
      for _, step in ipairs(STEPS) do
        local nx, ny = entry.x + step[1], entry.y + step[2]
        if nx >= 0 and ny >= 0 and nx < SIZE and ny < SIZE then
          local total = entry.cost + ground[ny + 1][nx + 1]
          if total < (best[ny * SIZE + nx] or 1000000) then
            best[ny * SIZE + nx] = total
            push(open, { x = nx, y = ny, cost = total })
          end
        end
      end
    end
  end
  return -1
end

local ground, total = {}, 0
for y = 1, SIZE do
  ground[y] = {}
  for x = 1, SIZE do ground[y][x] = 1 + roll(9) end
end
for _ = 1, 800 do total = total + cheapest(ground, roll(SIZE), roll(SIZE), roll(SIZE), roll(SIZE)) end
print(total)
