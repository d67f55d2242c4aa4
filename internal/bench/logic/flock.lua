-- A flock steered with immutable vectors: many small, short-lived objects.
local Vector = {}
Vector.__index = Vector

local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end

function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector.__mul(a, factor) return vector(a.x * factor, a.y * factor) end
function Vector:squared() return self.x * self.x + self.y * self.y end

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function steer(bird, flock)
  local force = (vector(160.0, 90.0) - bird.at) * 0.001
  for i = 1, #flock do
    local other = flock[i]
    local apart = bird.at - other.at
    local squared = apart:squared()
    if other ~= bird and squared < 900.0 then
      force = force + apart * (0.5 / (squared + 1.0)) + (other.speed - bird.speed) * 0.005
    end
  end
  bird.speed = (bird.speed + force) * 0.99
  bird.at = bird.at + bird.speed
end

local flock = {}
for i = 1, 200 do
  flock[i] = { at = vector(random(320) + 0.0, random(180) + 0.0), speed = vector(0.0, 0.0) }
end
for _ = 1, 400 do
  for _, bird in ipairs(flock) do steer(bird, flock) end
end
local sum = 0.0
for _, bird in ipairs(flock) do sum = sum + bird.at:squared() end
print(string.format("%d", math.floor(sum)))
