local scene = {}
local sprites, seed, batch, quads = {}, 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

function scene.load(sheet, sheetQuads, count)
  batch, quads = love.graphics.newSpriteBatch(sheet, count, "stream"), sheetQuads
  for i = 1, count do
    sprites[i] = { x = random(305), y = random(165), dx = random(7) - 3, dy = random(7) - 3, tile = random(8) + 1 }
  end
end

function scene.update()
  for _, sprite in ipairs(sprites) do
    sprite.x = sprite.x + sprite.dx
    sprite.y = sprite.y + sprite.dy
    if sprite.x < 0 or sprite.x > 304 then sprite.dx = -sprite.dx end
    if sprite.y < 0 or sprite.y > 164 then sprite.dy = -sprite.dy end
  end
end

function scene.draw()
  love.graphics.clear(love.math.colorFromBytes(0x10, 0x20, 0x42))
  batch:clear()
  for _, sprite in ipairs(sprites) do
    batch:add(quads[sprite.tile], sprite.x, sprite.y)
  end
  love.graphics.draw(batch)
end

return scene
