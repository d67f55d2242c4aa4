-- Bodies that attract each other: floats in structs.
local sqrt, abs = math.sqrt, math.abs

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function advance(bodies, dt)
  local count = #bodies
  for i = 1, count do
    local a = bodies[i]
    for j = i + 1, count do
      local b = bodies[j]
      local dx, dy = b.x - a.x, b.y - a.y
      local squared = dx * dx + dy * dy + 1.0
      local pull = dt / (squared * sqrt(squared))
      a.vx = a.vx + dx * b.mass * pull
      a.vy = a.vy + dy * b.mass * pull
      b.vx = b.vx - dx * a.mass * pull
      b.vy = b.vy - dy * a.mass * pull
    end
  end
  for i = 1, count do
    local body = bodies[i]
    body.x = body.x + body.vx * dt
    body.y = body.y + body.vy * dt
  end
end

local bodies = {}
for i = 1, 32 do
  bodies[i] = { x = random(320) + 0.0, y = random(180) + 0.0, vx = 0.0, vy = 0.0, mass = 1.0 + random(50) }
end
for _ = 1, 60000 do advance(bodies, 0.01) end
local sum = 0.0
for _, body in ipairs(bodies) do sum = sum + (abs(body.x) + abs(body.y)) end
print(string.format("%d", math.floor(sum * 1000.0)))
