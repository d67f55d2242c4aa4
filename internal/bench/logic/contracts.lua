-- Four kinds of actor behind one contract, in a shuffled list: calls that are chosen at run time.
local function class()
  local methods = {}
  methods.__index = methods
  return methods
end

local Walker, Turret, Coin, Chaser = class(), class(), class(), class()

function Walker:act()
  self.x = self.x + self.speed
  if self.x < 0 or self.x > 320 then self.speed = -self.speed end
end

function Walker:score() return self.x end

function Turret:act()
  self.heat = self.heat + 1
  if self.heat >= 30 then
    self.heat = 0
    self.shots = self.shots + 1
  end
end

function Turret:score() return self.shots end

function Coin:act(tick) self.phase = (self.phase + tick) % 8 end

function Coin:score() return self.phase end

function Chaser:act(tick)
  if self.x < tick % 320 then self.x = self.x + 1 else self.x = self.x - 1 end
  if self.y < 90 then self.y = self.y + 1 end
end

function Chaser:score() return self.x + self.y end

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local actors = {}
for i = 1, 1000 do
  local kind = random(4)
  if kind == 0 then
    actors[i] = setmetatable({ x = random(320), speed = 1 + random(3) }, Walker)
  elseif kind == 1 then
    actors[i] = setmetatable({ heat = random(30), shots = 0 }, Turret)
  elseif kind == 2 then
    actors[i] = setmetatable({ phase = random(8) }, Coin)
  else
    actors[i] = setmetatable({ x = random(320), y = random(180) }, Chaser)
  end
end
local total = 0
for tick = 0, 29999 do
  for i = 1, #actors do
    local actor = actors[i]
    actor:act(tick)
    total = total + actor:score()
  end
end
print(string.format("%d", total))
