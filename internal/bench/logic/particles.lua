-- Sparks that are born, bounce and die: structs with methods, in an array that changes.
local Spark = {}
Spark.__index = Spark

function Spark.new(x, y, vx, vy, life)
  return setmetatable({ x = x, y = y, vx = vx, vy = vy, life = life }, Spark)
end

function Spark:update()
  self.vy = self.vy + 0.125
  self.x = self.x + self.vx
  self.y = self.y + self.vy
  if self.y > 180.0 then
    self.y = 180.0
    self.vy = self.vy * -0.5
  end
  self.life = self.life - 1
  return self.life > 0
end

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local sparks, landed = {}, 0.0
for _ = 1, 10000 do
  for _ = 1, 40 do
    local vx = random(64) / 16.0 - 2.0
    local vy = random(64) / 16.0 - 4.0
    sparks[#sparks + 1] = Spark.new(160.0, 90.0, vx, vy, 50 + random(100))
  end
  for i = #sparks, 1, -1 do
    local spark = sparks[i]
    if not spark:update() then
      landed = landed + spark.x
      sparks[i] = sparks[#sparks]
      sparks[#sparks] = nil
    end
  end
end
print(string.format("%d %d", #sparks, math.floor(landed)))
