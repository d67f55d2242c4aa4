-- Bodies on springs, with vectors as tables that have operators.
local Vec2 = {}
local function vec(x, y) return setmetatable({ x = x, y = y }, Vec2) end
function Vec2.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
function Vec2.__sub(a, b) return vec(a.x - b.x, a.y - b.y) end
function Vec2.__mul(a, k) return vec(a.x * k, a.y * k) end

local bodies, centre = {}, vec(160, 90)
for i = 0, 999 do bodies[i + 1] = { at = vec(i, 0), speed = vec(0, i % 7) } end
for _ = 1, 10000 do
  for i = 1, #bodies do
    local body = bodies[i]
    body.speed = body.speed + (centre - body.at) * 0.001
    body.at = body.at + body.speed * 0.5
  end
end
local total = 0
for _, body in ipairs(bodies) do total = total + math.sqrt(body.at.x * body.at.x + body.at.y * body.at.y) end
print(string.format("%.3f", total))
