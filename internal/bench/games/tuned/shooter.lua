-- Bullets and foes that spawn, move, collide and are swept away.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local function retain(list, keep)
  local kept = 0
  for i = 1, #list do
    local item = list[i]
    list[i] = nil
    if keep(item) then
      kept = kept + 1
      list[kept] = item
    end
  end
end

local function flying(bullet) return not bullet.spent and bullet.y > 0 end
local function fighting(foe) return foe.health > 0 and foe.y < 180 end

local kinds = { { dx = 0.5, dy = 1 }, { dx = 0, dy = 2 }, { dx = 0, dy = 0.25 } }
local foes, bullets, score = {}, {}, 0
for _ = 1, 40000 do
  if #foes < 40 then foes[#foes + 1] = { kind = kinds[roll(3) + 1], x = roll(320), y = 0, health = 1 + roll(4) } end
  for _ = 1, 2 do bullets[#bullets + 1] = { x = roll(320), y = 180, dx = (roll(5) - 2) * 0.5, dy = -4, spent = false } end
  for _, foe in ipairs(foes) do foe.x, foe.y = foe.x + foe.kind.dx, foe.y + foe.kind.dy end
  for _, bullet in ipairs(bullets) do
    bullet.x, bullet.y = bullet.x + bullet.dx, bullet.y + bullet.dy
    for _, foe in ipairs(foes) do
      local dx, dy = bullet.x - foe.x, bullet.y - foe.y
      if foe.health > 0 and dx * dx + dy * dy < 36 then
        foe.health, bullet.spent, score = foe.health - 1, true, score + 1
        break
      end
    end
  end
  retain(bullets, flying)
  retain(foes, fighting)
end
print(score)
